// Philox on all threads, and the two sequential generators.
#include "backend/interface/random.h"

#include <string.h>

#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/philox.h"
#include "backend/host/pool.h"

const dim_t backend_random_lanes = 1;

typedef struct {
    const UniformParameters *parameters;
    af_dtype drawn;
    char *out;
} Blocks;

static void make_blocks(void *context, dim_t begin, dim_t end) {
    const Blocks *job = context;
    const Moves *moves = ISA_CHOSEN(Moves, moves);
    dim_t size = type_size(job->drawn), total = job->parameters->length * size;
    _Alignas(CACHE_LINE) char block[PHILOX_BLOCK_BYTES];
    for (dim_t at = begin * PHILOX_BLOCK_BYTES; at < end * PHILOX_BLOCK_BYTES;
         at += PHILOX_BLOCK_BYTES) {
        ISA_CHOSEN(PhiloxLoops, philox_loops)->block[job->drawn](block, at / size, job->parameters);
        size_t bytes = (size_t)MINIMUM(PHILOX_BLOCK_BYTES, total - at);
        if (total >= STREAM_BYTES) moves->stream(job->out + at, block, bytes);
        else memcpy(job->out + at, block, bytes);
    }
    moves->fence();
}

void backend_philox(Call *call, const UniformParameters *parameters, af_dtype drawn, Array *out) {
    Blocks job = {parameters, drawn, out->layout.buffer->memory};
    parallel_for(DIVIDE_UP((dim_t)array_bytes(out), PHILOX_BLOCK_BYTES),
                 grain_for(PHILOX_BLOCK_BYTES), make_blocks, &job);
}

// For normal numbers, ArrayFire's CPU backend makes each Philox draw the counter of the next, and
// lets the key run on. Such a chain waits for every multiplication, so following several takes
// little longer than following one. Once a size has come twice, an array's chain is therefore
// followed beside those of the arrays that are likely to be drawn next, noting where their segments
// start. If one of those is then drawn, its segments are followed side by side.
enum { SEGMENTS = 64, SHORTEST_SEGMENT = 2, MOST_CHAINS = 16 };

typedef struct {
    Walk walk; // of a segment
    int chains;
    uint64_t counters[MOST_CHAINS];
    uint64_t last_counter; // of the last array that was drawn
    Draw starts[MOST_CHAINS][SEGMENTS];
} Survey;

static Draw first_link(uint64_t counter) {
    return (Draw){{(uint32_t)counter, (uint32_t)(counter >> 32)}};
}

static void survey_chains(void *context, dim_t begin, dim_t end) {
    Survey *survey = context;
    const PhiloxLoops *loops = ISA_CHOSEN(PhiloxLoops, philox_loops);
    for (dim_t first = begin; first < end; first += loops->ways) {
        Walk walk = survey->walk;
        walk.stored = first == 0;
        Draw links[MOST_CHAINS];
        for (int c = 0; c < loops->ways; c++) links[c] = first_link(survey->counters[first + c]);
        for (int s = 0; s < SEGMENTS; s++, walk.place += walk.count) {
            for (int c = 0; c < loops->ways; c++) survey->starts[first + c][s] = links[c];
            loops->follow(&walk, links);
        }
    }
}

typedef struct {
    Walk walk;
    Draw starts[SEGMENTS];
} Segments;

static void follow_segments(void *context, dim_t begin, dim_t end) {
    Segments *job = context;
    const PhiloxLoops *loops = ISA_CHOSEN(PhiloxLoops, philox_loops);
    for (dim_t s = begin; s < end; s += loops->ways) {
        Walk walk = job->walk;
        walk.apart = walk.count;
        walk.place = s * walk.count;
        loops->follow(&walk, job->starts + s);
    }
}

// Draws nothing, and returns false, the first time that a size comes.
static bool draw_segments(Walk walk, const UniformParameters *parameters) {
    static _Thread_local Survey survey;
    int ways = ISA_CHOSEN(PhiloxLoops, philox_loops)->ways;
    dim_t grain = ROUND_UP(grain_for(32 * walk.count), ways);
    uint64_t counter = parameters->counter, step = counter - survey.last_counter;
    bool alike = survey.walk.seed == walk.seed && survey.walk.count == walk.count;
    survey.last_counter = counter;
    survey.walk = walk;
    if (!alike) {
        survey.chains = 0;
        return false;
    }
    for (int c = 0; c < survey.chains; c++) {
        if (survey.counters[c] != counter) continue;
        Segments job = {walk};
        memcpy(job.starts, survey.starts[c], sizeof job.starts);
        parallel_for(SEGMENTS, grain, follow_segments, &job);
        return true;
    }
    // A second thread looks further ahead.
    survey.chains = pool_threads() > 1 && grain < SEGMENTS ? 2 * ways : ways;
    for (int c = 0; c < survey.chains; c++) survey.counters[c] = counter + c * step;
    parallel_for(survey.chains, ways, survey_chains, &survey);
    return true;
}

void backend_philox_for_normal(Call *call, const UniformParameters *parameters, af_dtype drawn,
                               Array *out) {
    dim_t draws = (dim_t)array_bytes(out) / DRAW_BYTES, done = 0;
    Walk walk = {out->layout.buffer->memory, parameters->seed, .count = draws / SEGMENTS,
                 .stored = true, .wide = drawn == u64};
    Draw link = first_link(parameters->counter);
    if (walk.count >= SHORTEST_SEGMENT && draw_segments(walk, parameters)) {
        done = SEGMENTS * walk.count;
        link = draw_as_stored(walk.out[done - 1], walk.wide);
    }
    for (; done < draws; done++) {
        link = next_link(link, walk.seed, done);
        walk.out[done] = draw_as_stored(link, walk.wide);
    }
}

void backend_twist(Call *call, uint32_t state[TWISTER_WORDS], Array *words) {
    enum { RUN = 256 }; // no word of a run depends on another
    uint32_t *out = words->layout.buffer->memory, fresh[RUN];
    for (dim_t done = 0, total = array_elements(words); done < total; done += RUN) {
        size_t count = (size_t)MINIMUM(RUN, total - done);
        for (size_t i = 0; i < count; i++) {
            fresh[i] = twist(state[i], state[i + 1], state[i + TWISTER_PICK]);
            out[done + i] = fresh[i] ^ temper(state[i + TWISTER_PICK - 1]);
        }
        memmove(state, state + count, (TWISTER_WORDS - count) * sizeof *state);
        memcpy(state + TWISTER_WORDS - count, fresh, count * sizeof *state);
    }
}
