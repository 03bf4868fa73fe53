// Reduces runs of equal keys in one pass over the values. Lines are cut into chunks by their length
// alone, and the runs that cross from one chunk to the next are joined afterwards.
#include "backend/cpu/kernels/overrides.h"
#include "backend/cpu/simd/scanner.h"
#include "backend/cpu/walk.h"
#include "backend/host/pool.h"
#include "backend/interface/scan.h"

enum { WORDS = RUN_CHUNK / 64, NARROWEST_STRIP = 16 };

typedef struct {
    const Scan *scan;
    const Scanner *loops;
    const char *keys;
    char *run_keys;
    int key_size;
    dim_t width;     // of a strip
    Shape tasks;     // strips, layers and chunks
    uint64_t *lasts; // a bit for each key: whether it is the last of its run
    dim_t *firsts;   // the runs that end before each chunk, and then all of them
    Scalar *edges;   // two for each line and chunk, unless there is one chunk: see Runs
} Job;

static char *element_of(const Array *array, dim_t position) {
    int size = type_size(array->type);
    return layout_address(&array->layout, (Shape){{0}}, size) + position * size;
}

static void mark_ends(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t chunk = begin; chunk < end; chunk++) {
        dim_t left = job->scan->length - chunk * RUN_CHUNK;
        uint64_t *lasts = job->lasts + chunk * WORDS;
        job->firsts[chunk + 1] =
            ISA_CHOSEN(Scanners, scanners)
                ->mark_changes(lasts, job->keys + chunk * RUN_CHUNK * job->key_size,
                               MINIMUM(RUN_CHUNK, left - 1), job->key_size);
        if (left > RUN_CHUNK) continue;
        lasts[(left - 1) / 64] |= 1ULL << (left - 1) % 64;
        job->firsts[chunk + 1]++;
    }
}

// Lists the place after each run that ends in a chunk.
static void list_ends(const Job *job, dim_t chunk, uint16_t *ends) {
    for (dim_t word = 0; word < WORDS; word++) {
        for (uint64_t bits = job->lasts[chunk * WORDS + word]; bits; bits &= bits - 1)
            *ends++ = (uint16_t)(64 * word + __builtin_ctzll(bits) + 1);
    }
}

#define PICK_KEYS(type)                                                                            \
    for (dim_t r = 0; r < count; r++) ((type *)to)[r] = ((const type *)keys)[ends[r] - 1]

static void write_keys(const Job *job, dim_t chunk, const uint16_t *ends) {
    const void *keys = job->keys + chunk * RUN_CHUNK * job->key_size;
    void *to = job->run_keys + job->firsts[chunk] * job->key_size;
    dim_t count = job->firsts[chunk + 1] - job->firsts[chunk];
    if (job->key_size == 1) PICK_KEYS(uint8_t);
    else if (job->key_size == 2) PICK_KEYS(uint16_t);
    else if (job->key_size == 4) PICK_KEYS(uint32_t);
    else PICK_KEYS(uint64_t);
}

static Runs runs_at(const Job *job, Shape at) {
    const Scan *scan = job->scan;
    dim_t x = at.n[0] * job->width, layer = at.n[1], chunk = at.n[2], chunks = job->tasks.n[2];
    dim_t first = job->firsts[chunk];
    return (Runs){
        .out = element_of(scan->out, x + (first + layer * job->firsts[chunks]) * scan->inner),
        .in = element_of(scan->in, x + (chunk * RUN_CHUNK + layer * scan->length) * scan->inner),
        .count = job->firsts[chunk + 1] - first,
        .width = MINIMUM(job->width, scan->inner - x),
        .length = MINIMUM(RUN_CHUNK, scan->length - chunk * RUN_CHUNK),
        .stride = scan->inner,
        .edges = job->edges ? job->edges + 2 * (x + (chunk + layer * chunks) * scan->inner) : NULL,
    };
}

static void reduce_chunks(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    uint16_t ends[RUN_CHUNK] = {0};
    for (dim_t i = begin; i < end; i++) {
        Shape at = walk_locate(job->tasks, i);
        bool leads = !at.n[0] && !at.n[1];
        if (leads || i == begin) list_ends(job, at.n[2], ends);
        if (leads) write_keys(job, at.n[2], ends);
        Runs runs = runs_at(job, at);
        job->loops->reduce(job->scan->reducer, &runs, ends);
    }
}

static void join_chunks(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t i = begin; i < end; i++) {
        Shape at = walk_locate(job->tasks, i);
        for (Runs runs = runs_at(job, at); ++at.n[2] < job->tasks.n[2];) {
            const Scalar *before = runs.edges;
            runs = runs_at(job, at);
            job->loops->join(job->scan->reducer, &runs, before);
        }
    }
}

bool reduce_runs(Call *call, Array **out, Array **run_keys, Reducer reducer, Array *keys, Array *in,
                 int dim) {
    if (call->error || !array_elements(in)) return false;
    Scan scan = {
        reducer, true, shape_below(in->dims, dim), in->dims.n[dim], shape_above(in->dims, dim),
        .in = in};
    dim_t chunks = DIVIDE_UP(scan.length, RUN_CHUNK), width = MINIMUM(RUN_STRIP, scan.inner);
    if (array_elements(in) > 4 * (dim_t)THREAD_WORK)
        width = pool_piece(scan.inner, width, NARROWEST_STRIP, scan.outer * chunks);
    Job job = {&scan,
               scanner_for(reducer, in->type),
               element_of(keys, 0),
               .key_size = type_size(keys->type),
               .width = width,
               .tasks = shape_of(DIVIDE_UP(scan.inner, width), scan.outer, chunks, 1)};
    *out = *run_keys = array_failed();
    job.lasts = call_scratch(call, (size_t)chunks * WORDS * sizeof *job.lasts);
    job.firsts = call_scratch(call, (size_t)(chunks + 1) * sizeof *job.firsts);
    if (chunks > 1)
        job.edges = call_scratch(call, 2 * scan.inner * scan.outer * chunks * sizeof *job.edges);
    if (call->error) return true;
    parallel_for(chunks, grain_for(RUN_CHUNK), mark_ends, &job);
    job.firsts[0] = 0;
    for (dim_t i = 0; i < chunks; i++) job.firsts[i + 1] += job.firsts[i];
    *out = scan.out = array_allocate(call, in->type, shape_with(in->dims, dim, job.firsts[chunks]));
    *run_keys = array_allocate(call, keys->type, shape_column(job.firsts[chunks]));
    if (call->error) return true;
    job.run_keys = element_of(*run_keys, 0);
    parallel_for(shape_elements(job.tasks), grain_for(2 * width * MINIMUM(RUN_CHUNK, scan.length)),
                 reduce_chunks, &job);
    if (job.edges)
        parallel_for(shape_below(job.tasks, 2), grain_for(8 * width * chunks), join_chunks, &job);
    return true;
}
