// What the kernels of the geometric transforms share: where each output pixel comes from.
#ifndef KERNELS_WARP_H
#define KERNELS_WARP_H

#include "backend/kernels/strip.h"

#define WARP_PIXELS 256 // in a strip, so that their positions stay in the first-level cache

typedef struct {
    Frame in; // its batch strides are 0 where the images are repeated
    Shape out_dims;
    dim_t matrix_steps[2]; // along the batch dimensions
    float least;           // a position below this is outside the image
    int32_t perspective, method;
} WarpParameters;

// Unlike a weighted sum, this gives equal ends back exactly, so a flat area of integers stays flat.
#define BLEND(from, to, share) ((from) + (share) * ((to) - (from)))

// The positions for `count` pixels of column `y`, from `first` on. They are never negative, and
// where `inside` is 0 they are 0. `matrix` has three rows of three.
OUT_OF_LINE void warp_positions(float *xs, float *ys, int32_t *inside, GLOBAL const float *matrix,
                                const WarpParameters *p, dim_t first, dim_t y, int count) {
    float m[9], start = (float)first, column = (float)y, least = p->least;
    float rows = (float)p->in.dims.n[0], columns = (float)p->in.dims.n[1];
    for (int k = 0; k < 9; k++) m[k] = k % 3 == 1 ? matrix[k] * column : matrix[k];
    EACH_LANE (k, count) {
        xs[k] = (start + (float)k) * m[0] + m[1] + m[2];
        ys[k] = (start + (float)k) * m[3] + m[4] + m[5];
    }
    if (p->perspective) {
        EACH_LANE (k, count) {
            float depth = (start + (float)k) * m[6] + m[7] + m[8];
            xs[k] /= depth;
            ys[k] /= depth;
        }
    }
    EACH_LANE (k, count) {
        inside[k] = (xs[k] >= least) & (xs[k] < rows) & (ys[k] >= least) & (ys[k] < columns);
        xs[k] = (inside[k] & (xs[k] > 0)) ? xs[k] : 0;
        ys[k] = (inside[k] & (ys[k] > 0)) ? ys[k] : 0;
    }
}

#endif
