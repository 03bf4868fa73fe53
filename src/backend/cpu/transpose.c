// Transposing, on all threads.
#include <stdalign.h>
#include <string.h>

#include "backend/cpu/simd/moves.h"
#include "backend/cpu/walk.h"
#include "backend/host/pool.h"
#include "backend/interface/backend.h"

// A block is turned in the cache, so that memory sees long runs on both sides, whatever the
// strides.
enum { BLOCK_BYTES = 64 << 10, BLOCK_ROW_BYTES = 1024 };

typedef struct {
    Shape dims, blocks;
    Layout to, from;
    dim_t width, rows;
    int size;
    bool streaming, buffered; // the blocks go past the caches; through a buffer
} Transposition;

static void transpose_range(void *context, dim_t begin, dim_t end) {
    const Transposition *job = context;
    const Moves *moves = ISA_CHOSEN(Moves, moves);
    const Mover *mover = mover_for(job->size);
    alignas(64) char turned[2 * BLOCK_BYTES];
    dim_t size = job->size, pitch = job->width + 64 / size, to_stride = job->to.strides.n[1];
    for (dim_t block = begin; block < end; block++) {
        // Consecutive blocks follow the source, which the hardware then fetches ahead.
        Shape at = shape_swapped(walk_locate(shape_swapped(job->blocks, 0, 1), block), 0, 1);
        at.n[0] *= job->width;
        at.n[1] *= job->rows;
        dim_t width = MINIMUM(job->width, job->dims.n[0] - at.n[0]);
        dim_t rows = MINIMUM(job->rows, job->dims.n[1] - at.n[1]);
        char *to = layout_address(&job->to, at, job->size);
        const char *from = layout_address(&job->from, at, job->size);
        if (job->buffered) {
            mover->transpose(turned, pitch, from, job->from.strides.n[0], width, rows);
            for (dim_t y = 0; y < rows; y++) {
                char *row = to + y * to_stride * size;
                if (job->streaming)
                    moves->stream(row, turned + y * pitch * size, (size_t)(width * size));
                else memcpy(row, turned + y * pitch * size, (size_t)(width * size));
            }
        } else {
            mover->transpose(to, to_stride, from, job->from.strides.n[0], width, rows);
        }
    }
    if (job->streaming) moves->fence();
}

void backend_transpose(Call *call, af_dtype type, Shape dims, Layout to, Layout from) {
    Transposition job = {.dims = dims, .to = to, .from = from, .size = type_size(type)};
    job.width = BLOCK_ROW_BYTES / job.size;
    job.rows = BLOCK_BYTES / BLOCK_ROW_BYTES;
    // A block of a narrow array is long instead.
    if (dims.n[0] < job.width / 2)
        job.rows = MAXIMUM(job.rows, BLOCK_ROW_BYTES * 4 / job.size / dims.n[0]);
    job.streaming = shape_elements(dims) * job.size >= STREAM_BYTES && dims.n[0] >= job.width / 2;
    // Rows so far apart would compete for the same few sets of the cache.
    bool conflicts = to.strides.n[1] * job.size % BLOCK_ROW_BYTES == 0;
    job.buffered = job.streaming || (conflicts && dims.n[0] >= job.width / 2);
    job.blocks = shape_of(DIVIDE_UP(dims.n[0], job.width), DIVIDE_UP(dims.n[1], job.rows),
                          dims.n[2], dims.n[3]);
    dim_t block_elements = MINIMUM(job.width, dims.n[0]) * MINIMUM(job.rows, dims.n[1]);
    parallel_for(shape_elements(job.blocks), grain_for(block_elements), transpose_range, &job);
}
