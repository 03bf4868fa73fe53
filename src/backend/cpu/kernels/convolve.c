// Direct convolutions, a tile at a time. What a tile reads is first copied, with its border of
// zeros, to memory that stays in the cache, so the inner loop has no edges to deal with.
#include <math.h>
#include <string.h>

#include "backend/cpu/kernels/overrides.h"
#include "backend/cpu/scratch.h"
#include "backend/cpu/simd/taps.h"
#include "backend/cpu/walk.h"
#include "base/type.h"

enum { TILE_BYTES = 1 << 16, TILE_HEIGHT = 32, LINE_BYTES = 1 << 13 };

typedef struct {
    const Convolution *convolution;
    TileLoop *loop;
    dim_t size;
    Shape tile, counts;   // a tile's extents, and how many there are along each dimension
    Shape staged_strides; // a separable filter's first pass goes after the staged signal
} Job;

static char *address(const Layout *layout, Shape at, Shape strides, dim_t size) {
    dim_t offset = layout->offset + OFFSET(strides, at.n[0], at.n[1], at.n[2], at.n[3]);
    return (char *)layout->buffer->memory + offset * size;
}

// Copies all that the results from `at` depend on.
static void stage(const Job *job, char *staged, Shape at, dim_t width, dim_t height) {
    const ConvolveParameters *g = &job->convolution->geometry;
    dim_t size = job->size, length = width + g->taps.n[0] - 1;
    for (int d = 0; d < 3; d++) at.n[d] += g->origin.n[d] - (g->taps.n[d] - 1);
    dim_t before = MAXIMUM(-at.n[0], 0);
    dim_t inside = MINIMUM(length, g->extents.n[0] - at.n[0]) - before;
    for (dim_t z = 0; z < g->taps.n[2]; z++) {
        for (dim_t y = 0; y < height + g->taps.n[1] - 1; y++) {
            char *line = staged + OFFSET(job->staged_strides, 0, y, z, 0) * size;
            Shape from = shape_of(at.n[0] + before, at.n[1] + y, at.n[2] + z, at.n[3]);
            if (inside <= 0 || from.n[1] < 0 || from.n[1] >= g->extents.n[1] || from.n[2] < 0 ||
                from.n[2] >= g->extents.n[2]) {
                memset(line, 0, (size_t)(length * size));
                continue;
            }
            memset(line, 0, (size_t)(before * size));
            memcpy(line + before * size,
                   address(&job->convolution->signal, from, g->signal_strides, size),
                   (size_t)(inside * size));
            memset(line + (before + inside) * size, 0, (size_t)((length - before - inside) * size));
        }
    }
}

static void convolve_tile(const void *context, dim_t item, void *scratch) {
    const Job *job = context;
    const Convolution *c = job->convolution;
    const ConvolveParameters *g = &c->geometry;
    Shape at;
    for (int d = 0; d < AF_MAX_DIMS; item /= job->counts.n[d++]) {
        at.n[d] = item % job->counts.n[d] * job->tile.n[d];
    }
    Tile tile = {MINIMUM(job->tile.n[0], c->dims.n[0] - at.n[0]),
                 MINIMUM(job->tile.n[1], c->dims.n[1] - at.n[1]),
                 c->dims.n[0],
                 job->staged_strides,
                 g->taps,
                 g->tap_strides};
    stage(job, scratch, at, tile.width, tile.height);
    char *in = scratch, *filter = address(&c->filter, at, g->batch_strides, job->size);
    if (c->second_filter.buffer) {
        Tile first = tile;
        first.height += g->taps.n[1] - 1;
        first.out_pitch = job->staged_strides.n[1];
        first.taps.n[1] = tile.taps.n[0] = tile.tap_strides.n[1] = 1;
        in += job->staged_strides.n[3] * job->size;
        job->loop(&first, in, scratch, filter);
        filter = address(&c->second_filter, at, g->batch_strides, job->size);
    }
    job->loop(&tile, address(&c->out, at, c->out.strides, job->size), in, filter);
}

// Any other tap would make NaN of the border of zeros.
static bool is_finite_filter(const Convolution *c, const Layout *filter, Shape dims,
                             Shape strides) {
    dim_t size = type_size(c->type), parts = dims.n[0] * (type_is(c->type, KIND_COMPLEX) ? 2 : 1);
    bool finite = true;
    for (dim_t line = 0; line < shape_above(dims, 0); line++) {
        const void *taps = address(filter, walk_locate(dims, line * dims.n[0]), strides, size);
        for (dim_t k = 0; k < parts; k++) {
            finite &= isfinite(type_is_double(c->type) ? ((const double *)taps)[k]
                                                       : ((const float *)taps)[k]) != 0;
        }
    }
    return finite;
}

static bool has_finite_taps(const Convolution *c) {
    Shape dims = c->geometry.taps, strides = c->geometry.tap_strides;
    if (c->second_filter.buffer) {
        return is_finite_filter(c, &c->filter, shape_column(dims.n[0]), strides) &&
               is_finite_filter(c, &c->second_filter, shape_column(dims.n[1]), strides);
    }
    for (int d = 1; d < AF_MAX_DIMS; d++) {
        if (!c->geometry.batch_strides.n[d]) continue;
        dims.n[d] = c->dims.n[d];
        strides.n[d] = c->geometry.batch_strides.n[d];
    }
    return is_finite_filter(c, &c->filter, dims, strides);
}

bool convolve_in_tiles(Call *call, const Convolution *c) {
    if (!type_is(c->type, KIND_FLOATING) || !has_finite_taps(c)) return false;
    TileLoop *loop = ISA_CHOSEN(TapLoops, tap_loops)->tile[c->type];
    const dim_t *taps = c->geometry.taps.n, size = type_size(c->type);
    // A tile has one filter.
    dim_t height = c->geometry.batch_strides.n[1] ? 1 : MINIMUM(c->dims.n[1], TILE_HEIGHT);
    dim_t width = ROUND_UP(MINIMUM(TILE_BYTES / height, LINE_BYTES), TAPS_SLACK) / size;
    width = MINIMUM(width, c->dims.n[0]);
    dim_t pitch =
        (ROUND_UP((width + taps[0] - 1) * size, SCRATCH_ALIGNMENT) | SCRATCH_ALIGNMENT) / size;
    Shape counts = shape_with(c->dims, 0, DIVIDE_UP(c->dims.n[0], width));
    counts.n[1] = DIVIDE_UP(c->dims.n[1], height);
    Shape staged = shape_of(pitch, height + taps[1] - 1, taps[2], c->second_filter.buffer ? 2 : 1);
    Job job = {c, loop, size, shape_of(width, height, 1, 1), counts, shape_strides(staged)};
    dim_t terms = c->second_filter.buffer ? taps[0] + taps[1] : shape_elements(c->geometry.taps);
    parallel_with_scratch(call, shape_elements(counts), width * height * (terms / 4 + 1),
                          (size_t)(shape_elements(staged) * size) + TAPS_SLACK, convolve_tile,
                          &job);
    return true;
}
