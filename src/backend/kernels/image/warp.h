// What the kernels of the geometric transforms share: where each output pixel comes from.
#include "backend/kernels/image/frame.h"

#ifndef KERNELS_WARP_H
#define KERNELS_WARP_H

typedef struct {
    Frame in; // its batch strides are 0 where the images are repeated
    Shape out_dims;
    dim_t matrix_steps[2]; // along the batch dimensions
    float least;           // a position below this is outside the image
    float slope;           // of a cubic; 0 for the other methods
    int32_t perspective, method;
} WarpParameters;

// Unlike a weighted sum, these give equal pixels back exactly, so a flat area of integers stays
// flat.
#define BLEND(from, to, share) MULTIPLY_ADD(share, (to) - (from), from)
#define CUBIC(a, b, c, d, rise, left, right)                                                       \
    MULTIPLY_ADD(right, (b) - (d), MULTIPLY_ADD(left, (c) - (a), BLEND(b, c, rise)))

// The share of the later pixel along half a cosine wave.
INLINE float cosine_share(float share) { return (1 - FLOAT_MATH(cos)(3.14159265F * share)) / 2; }

// The three rows of three for an image of the batch.
INLINE GLOBAL const float *warp_matrix(GLOBAL const float *matrices, const WarpParameters *p,
                                       dim_t z, dim_t w) {
    return matrices + z * p->matrix_steps[0] + w * p->matrix_steps[1];
}

// Gives whether the output's pixel (x, y) comes from inside the image, and if so from where. That
// position is never negative.
INLINE bool warp_position(float *down, float *across, GLOBAL const float *matrix,
                          const WarpParameters *p, dim_t x, dim_t y) {
    float at[3];
    for (int k = 0; k < 3; k++, matrix += 3)
        at[k] = (float)x * matrix[0] + (float)y * matrix[1] + matrix[2];
    if (p->perspective) at[0] /= at[2], at[1] /= at[2];
    *down = at[0] > 0 ? at[0] : 0;
    *across = at[1] > 0 ? at[1] : 0;
    return at[0] >= p->least && at[0] < (float)p->in.dims.n[0] && at[1] >= p->least &&
           at[1] < (float)p->in.dims.n[1];
}

#endif
