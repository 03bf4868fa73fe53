// What the kernels of the geometric transforms share: where each output pixel comes from.
#ifndef KERNELS_WARP_H
#define KERNELS_WARP_H

#include "backend/kernels/support/strip.h"

#define WARP_PIXELS 256 // in a strip, so that their positions stay in the first-level cache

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

// Declares CUBIC's weights at `t`. `slope` is the curve's at a pixel, over the difference of that
// pixel's neighbours.
#define CUBIC_WEIGHTS(t, slope)                                                                    \
    SAMPLE bend = (slope) * (SAMPLE)(t) * (1 - (SAMPLE)(t)), right = bend * (t);                   \
    SAMPLE left = bend - right, rise = (SAMPLE)(t) * (t) * (3 - 2 * (SAMPLE)(t))

// The share of the later pixel along half a cosine wave.
INLINE float eased(float share) { return (1 - FLOAT_MATH(cos)(3.14159265F * share)) / 2; }

// Two neighbouring pixels, for FETCH.
#define PAIR_u8 uint16_t
#define PAIR_u16 uint32_t
#define PAIR_f32 double
#define PAIR_f64 af_cdouble
#define SAMPLE_PAIR_u8 PAIR_f32
#define SAMPLE_PAIR_u16 PAIR_f32
#define SAMPLE_PAIR_f32 PAIR_f32
#define SAMPLE_PAIR_f64 PAIR_f64

// The positions for `count` pixels of column `y`, from `first` on. They are never negative, and
// where `inside` is 0 they are 0. `matrix` has three rows of three.
OUT_OF_LINE void warp_positions(float *xs, float *ys, int32_t *inside, GLOBAL const float *matrix,
                                const WarpParameters *p, dim_t first, dim_t y, int count) {
    float m[9], start = (float)first, column = (float)y, least = p->least;
    float rows = (float)p->in.dims.n[0], columns = (float)p->in.dims.n[1];
    for (int k = 0; k < 9; k++) m[k] = k % 3 == 1 ? matrix[k] * column : matrix[k];
#define PLACE(row) ((start + (float)k) * m[3 * (row)] + m[3 * (row) + 1] + m[3 * (row) + 2])
#define EACH_POSITION(depth)                                                                       \
    EACH_LANE (k, count) {                                                                         \
        float down = PLACE(0) / (depth), across = PLACE(1) / (depth);                              \
        int32_t is_in = (down >= least) & (down < rows) & (across >= least) & (across < columns);  \
        inside[k] = is_in;                                                                         \
        xs[k] = (is_in & (down > 0)) ? down : 0;                                                   \
        ys[k] = (is_in & (across > 0)) ? across : 0;                                               \
    }
    if (p->perspective) EACH_POSITION(PLACE(2))
    if (!p->perspective) EACH_POSITION(1.0F)
}

#endif
