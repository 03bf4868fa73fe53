// Where a strip of a geometric transform's pixels comes from.
#pragma once

#include "backend/cpu/kernels/strip.h"
#include "backend/kernels/image/warp.h"

enum { WARP_STRIP = 256 }; // pixels, so that their positions stay in the first-level cache

// `m` is the matrix, with its middle column multiplied by the strip's y.
INLINE void positions_by(float *xs, float *ys, int32_t *inside, const float *m,
                         const WarpParameters *p, float start, int count, bool perspective) {
    float least = p->least, rows = (float)p->in.dims.n[0], columns = (float)p->in.dims.n[1];
    EACH_LANE (k, count) {
        float x = start + (float)k, depth = perspective ? x * m[6] + m[7] + m[8] : 1;
        float down = (x * m[0] + m[1] + m[2]) / depth, across = (x * m[3] + m[4] + m[5]) / depth;
        int32_t is_in = (down >= least) & (down < rows) & (across >= least) & (across < columns);
        inside[k] = is_in;
        xs[k] = (is_in & (down > 0)) ? down : 0;
        ys[k] = (is_in & (across > 0)) ? across : 0;
    }
}

// warp_position for `count` pixels of column `y`, from `first` on. Where `inside` is 0 they are 0.
OUT_OF_LINE void warp_positions(float *xs, float *ys, int32_t *inside, const float *matrix,
                                const WarpParameters *p, dim_t first, dim_t y, int count) {
    float m[9];
    for (int k = 0; k < 9; k++) m[k] = k % 3 == 1 ? matrix[k] * (float)y : matrix[k];
    if (p->perspective) positions_by(xs, ys, inside, m, p, (float)first, count, true);
    else positions_by(xs, ys, inside, m, p, (float)first, count, false);
}
