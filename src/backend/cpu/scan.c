// Scans on all threads. Work is cut by shape alone wherever the cut could change a rounding.
#include "backend/interface/scan.h"

#include <string.h>

#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/scanner.h"
#include "backend/cpu/walk.h"
#include "backend/host/pool.h"

enum { CHUNK = 1 << 15, FEW_LINES = 16 };

typedef struct {
    const Scan *scan;
    const Scanner *loops;
    dim_t width, parts; // a strip's lines; the strips side by side, or the chunks of a line
    dim_t rows;         // of a chunk
    Scalar *totals;     // for each chunk, of each of its lines
    bool *has_head;
    dim_t first; // the chunk that a wave starts with
} Job;

static void *element_of(const Array *array, dim_t position) {
    int size = type_size(array->type);
    return layout_address(&array->layout, (Shape){{0}}, size) + position * size;
}

// Short runs would leave too many cache lines half written.
static bool streams(const Scan *scan, dim_t run) {
    return run >= 256 && array_bytes(scan->out) >= STREAM_BYTES;
}

static Run run_at(const Scan *scan, dim_t position, dim_t width, dim_t length) {
    const uint8_t *heads = scan->heads ? element_of(scan->heads, position) : NULL;
    return (Run){element_of(scan->out, position),
                 element_of(scan->in, position),
                 heads,
                 width,
                 length,
                 scan->inner,
                 1,
                 scan->inclusive,
                 streams(scan, scan->inner > 1 ? width : length)};
}

static void scan_strips(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    const Scan *scan = job->scan;
    for (dim_t i = begin; i < end;) {
        dim_t x = i % job->parts * job->width, z = i / job->parts;
        Run run = run_at(scan, x + z * scan->inner * scan->length,
                         MINIMUM(job->width, scan->inner - x), scan->length);
        if (job->parts == 1) run.layers = end - begin;
        job->loops->scan(scan->reducer, &run, NULL, NULL);
        i += run.layers;
    }
    ISA_CHOSEN(Moves, moves)->fence();
}

static Run chunk_at(const Job *job, dim_t i) {
    dim_t length = job->scan->length, start = i % job->parts * job->rows;
    return run_at(job->scan, (i / job->parts * length + start) * job->width, job->width,
                  MINIMUM(job->rows, length - start));
}

// A chunk's total counts from its last head.
static void total_chunks(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t i = job->first + begin; i < job->first + end; i++) {
        Run run = chunk_at(job, i);
        const uint8_t *head = run.heads ? memrchr(run.heads, 1, (size_t)run.length) : NULL;
        dim_t skipped = head ? head - run.heads : 0;
        run.in = (const char *)run.in + skipped * type_size(job->scan->in->type);
        run.length -= skipped;
        job->loops->scan(job->scan->reducer, &run, NULL, &job->totals[i * job->width]);
        job->has_head[i] = head || i % job->parts == 0;
    }
}

static void scan_chunks(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    for (dim_t i = job->first + begin; i < job->first + end; i++) {
        Run run = chunk_at(job, i);
        const Scalar *before = i % job->parts ? &job->totals[(i - 1) * job->width] : NULL;
        job->loops->scan(job->scan->reducer, &run, before, NULL);
    }
    ISA_CHOSEN(Moves, moves)->fence();
}

// Long lines are cut across where they are too few to share out.
static bool goes_in_chunks(const Scan *scan) {
    if (scan->inner * scan->length <= 4 * CHUNK) return false;
    if (scan->inner == 1) return scan->outer < FEW_LINES;
    return scan->inner <= LEAST_STRIP && scan->outer == 1 && !scan->heads;
}

void backend_scan(Call *call, const Scan *scan) {
    Job job = {scan, scanner_for(scan->reducer, scan->in->type)};
    if (!goes_in_chunks(scan)) {
        dim_t strips = MAXIMUM(DIVIDE_UP(scan->inner, STRIP) * scan->outer, 1);
        strips = DIVIDE_UP(ROUND_UP(strips, pool_free_threads()), scan->outer);
        job.width = MINIMUM(ROUND_UP(DIVIDE_UP(scan->inner, strips), LEAST_STRIP), STRIP);
        job.parts = DIVIDE_UP(scan->inner, job.width);
        parallel_for(job.parts * scan->outer,
                     grain_for(2 * MINIMUM(job.width, scan->inner) * scan->length), scan_strips,
                     &job);
        return;
    }
    job.width = scan->inner;
    job.rows = CHUNK / job.width;
    job.parts = DIVIDE_UP(scan->length, job.rows);
    dim_t count = job.parts * scan->outer;
    job.totals = call_scratch(call, (size_t)count * (job.width * sizeof(Scalar) + sizeof(bool)));
    if (!job.totals) return;
    job.has_head = (bool *)(job.totals + count * job.width);
    // A wave is still in the cache when it is read the second time.
    for (dim_t wave = 8 * (dim_t)pool_threads(); job.first < count; job.first += wave) {
        wave = MINIMUM(wave, count - job.first);
        parallel_for(wave, 1, total_chunks, &job);
        for (dim_t i = job.first; i < job.first + wave; i++) {
            Scalar *total = job.totals + i * job.width;
            for (dim_t x = 0; x < job.width && !job.has_head[i]; x++)
                job.loops->combine(scan->reducer, total + x - job.width, total + x);
        }
        parallel_for(wave, 1, scan_chunks, &job);
    }
}
