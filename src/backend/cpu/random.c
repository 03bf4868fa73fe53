// Philox on all threads, and the two sequential generators.
#include "backend/common/random.h"

#include <string.h>

#include "backend/cpu/pool.h"
#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/philox.h"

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
// lets the key run on. So one thread draws a stage while another converts the stage before.
typedef struct {
    Call *call;
    const Launch *normal;
    uint32_t words[4], key[2];
    dim_t converted, drawn, wanted; // bytes
} Chain;

static void draw_stage(Chain *chain) {
    uint32_t words[4], key0 = chain->key[0], key1 = chain->key[1];
    memcpy(words, chain->words, sizeof words);
    uint32_t *out = chain->normal->buffers[0].buffer->memory;
    dim_t swap = chain->normal->type == f64; // the first word is the high one
    for (dim_t i = chain->drawn / 4, end = chain->wanted / 4; i < end; i += 4) {
        philox(words, key0, key1);
        for (int k = 0; k < 4; k++) out[i + (k ^ swap)] = words[k];
        key0 += (PHILOX_ROUNDS - 1) * PHILOX_STEP_0;
        key1 += (PHILOX_ROUNDS - 1) * PHILOX_STEP_1;
    }
    memcpy(chain->words, words, sizeof words);
    chain->key[0] = key0;
    chain->key[1] = key1;
}

static void run_stage(void *context, dim_t begin, dim_t end) {
    Chain *chain = context;
    if (begin == 0) draw_stage(chain);
    if (end < 2 || chain->drawn == chain->converted) return;
    Launch part = *chain->normal;
    part.range.n[0] = (chain->drawn - chain->converted) / type_size(part.type) / 2;
    part.buffers[0].offset = part.buffers[1].offset = (size_t)chain->converted;
    backend_launch(chain->call, &part);
}

void backend_philox_normal(Call *call, const UniformParameters *parameters, const Launch *normal) {
    enum { STAGE_BYTES = 256 << 10 };
    uint64_t counter = parameters->counter, seed = parameters->seed;
    Chain chain = {call,
                   normal,
                   {(uint32_t)counter, (uint32_t)(counter >> 32)},
                   {(uint32_t)seed, (uint32_t)(seed >> 32)}};
    dim_t total = parameters->length * type_size(normal->type);
    while (chain.converted < total) {
        chain.wanted = MINIMUM(chain.drawn + STAGE_BYTES, total);
        parallel_for(2, total > STAGE_BYTES ? 1 : 2, run_stage, &chain);
        chain.converted = chain.drawn;
        chain.drawn = chain.wanted;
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
