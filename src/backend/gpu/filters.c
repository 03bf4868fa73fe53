// Convolution and the median filter, in tiles. Both leave small arrays to the plain kernels, and
// those so narrow that a tile would be mostly empty.
#include "backend/gpu/faster.h"
#include "backend/gpu/kernels/convolve_tile.h"
#include "backend/gpu/kernels/median_tile.h"

enum { FEWEST_RESULTS = 2048, MOST_WASTE = 4 };

static bool fills_tiles(Shape dims, dim_t rows, dim_t columns) {
    return shape_elements(dims) >= FEWEST_RESULTS &&
           ROUND_UP(dims.n[0], rows) * ROUND_UP(dims.n[1], columns) <=
               MOST_WASTE * dims.n[0] * dims.n[1];
}

bool convolve_in_tiles(Call *call, const Convolution *job) {
    enum { MOST_SLIDING_TAPS = 32 };
    const ConvolveParameters *g = &job->geometry;
    const dim_t *taps = g->taps.n, *dims = job->dims.n, size = type_size(job->type);
    if (!can_cooperate(call) || job->second_filter.buffer || taps[2] > 1 || g->origin.n[2] ||
        dims[2] > g->extents.n[2] || taps[1] > MOST_SLIDING_TAPS || taps[0] * taps[1] > MOST_TAPS)
        return false;
    dim_t area = FULL_GROUP * (SUMS_BYTES / size);
    bool is_column = taps[1] == 1 && (2 * dims[0] >= area || g->batch_strides.n[1]);
    dim_t rows = is_column ? area : CONVOLVE_ROWS, columns = area / rows;
    if (!fills_tiles(job->dims, rows, columns) ||
        (rows + taps[0] - 1) * (columns + taps[1] - 1) * size > PATCH_BYTES)
        return false;
    ConvolveTileParameters p = {*g,
                                job->dims,
                                (int32_t)rows,
                                (int32_t)columns,
                                (int32_t)DIVIDE_UP(dims[0], rows),
                                (int32_t)DIVIDE_UP(dims[1], columns)};
    LAUNCH_GROUPS(call, "convolve_tile.h", job->type, (int)taps[1],
                  dims[2] * dims[3] * p.down * p.across, p, operand_at(job->out, job->type),
                  operand_at(job->signal, job->type), operand_at(job->filter, job->type));
    return true;
}

bool median_in_tiles(Call *call, const Launch *launch) {
    enum { SMALLEST_WINDOW = 10 }; // a network for fewer costs less than the tile's sort
    const MedianParameters *plain = launch->parameters;
    const dim_t *dims = launch->range.n;
    dim_t columns =
        MINIMUM(SORT_TILE / (MEDIAN_ROWS + plain->rows - 1) - plain->columns + 1, MEDIAN_COLUMNS);
    if (plain->rows * plain->columns < SMALLEST_WINDOW || plain->rows > TALLEST_WINDOW ||
        columns < 1)
        return false;
    bool is_folded = plain->columns == 1 && dims[1] < columns && dims[0] > MEDIAN_ROWS * dims[1];
    dim_t height = is_folded ? MEDIAN_ROWS * columns : MEDIAN_ROWS, width = is_folded ? 1 : columns;
    if (!fills_tiles(launch->range, height, width)) return false;
    MedianTileParameters p = {*plain, (int32_t)columns, is_folded,
                              (int32_t)DIVIDE_UP(dims[0], height),
                              (int32_t)DIVIDE_UP(dims[1], width)};
    LAUNCH_GROUPS(call, "median_tile.h", launch->type, 0, dims[2] * dims[3] * p.down * p.across, p,
                  operand_in(launch, 0), operand_in(launch, 1));
    return true;
}
