// A geometric transform by cubics, or between four pixels where warp_linear does not serve.
// Types: f32 f64
#include "backend/kernels/image/warp.h"

#ifndef TYPE

KERNEL(warp_smooth);

#else

#include "backend/kernels/signal/sample.h"

#include "backend/kernels/image/cubic.h"

#define PARAMETERS WarpParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const float, matrices)

// Four rows, each interpolated across four columns. The edges repeat.
INLINE void NAME(four_rows)(T *four, GLOBAL const T *in, const PARAMETERS *p, dim_t row,
                            dim_t column, T rise, T left, T right) {
    GLOBAL const T *lines[4];
    for (int j = 0; j < 4; j++) {
        dim_t at = within(column + (p->slope > 0 ? j - 1 : j / 2), 0, p->in.dims.n[1] - 1);
        lines[j] = in + at * p->in.strides.n[1];
    }
    for (int j = 0; j < 4; j++) {
        dim_t at = within(row + (p->slope > 0 ? j - 1 : j / 2), 0, p->in.dims.n[0] - 1);
        four[j] = NAME(careful_cubic)(lines[0][at], lines[1][at], lines[2][at], lines[3][at], rise,
                                      left, right);
    }
}

ELEMENT {
    float at[2];
    out[i] = 0;
    if (!warp_position(at, at + 1, warp_matrix(matrices, p, z, w), p, x, y)) return;
    T rise[2], left[2], right[2], four[4];
    for (int d = 0; d < 2; d++) {
        float t = at[d] - (float)(int32_t)at[d];
        rise[d] = p->slope > 0                   ? NAME(cubic_rise)(t)
                  : p->method == SAMPLE_BILINEAR ? t
                                                 : cosine_share(t);
        left[d] = NAME(cubic_left)(t, p->slope);
        right[d] = NAME(cubic_right)(t, p->slope);
    }
    in += OFFSET(p->in.strides, 0, 0, z, w);
    NAME(four_rows)(four, in, p, (int32_t)at[0], (int32_t)at[1], rise[1], left[1], right[1]);
    out[i] = NAME(careful_cubic)(four[0], four[1], four[2], four[3], rise[0], left[0], right[0]);
}

#endif
