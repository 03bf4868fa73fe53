// A geometric transform by cubics, or between four pixels where warp_linear does not serve.
// Types: f32 f64
#include "backend/kernels/image/warp.h"

#ifndef TYPE

KERNEL(warp_smooth);

#else

#include "backend/kernels/signal/sample.h"

#define PARAMETERS WarpParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const float, matrices)

// Four rows, each interpolated across four columns. The edges repeat.
OUT_OF_LINE void NAME(at_edge)(T *four, GLOBAL const T *in, const PARAMETERS *p, dim_t row,
                               dim_t column, T rise, T left, T right) {
    GLOBAL const T *lines[4];
    for (int j = 0; j < 4; j++) {
        dim_t at = within(column + (p->slope > 0 ? j - 1 : j / 2), 0, p->in.dims.n[1] - 1);
        lines[j] = in + at * p->in.strides.n[1];
    }
    for (int j = 0; j < 4; j++) {
        dim_t at = within(row + (p->slope > 0 ? j - 1 : j / 2), 0, p->in.dims.n[0] - 1);
        four[j] = CUBIC(lines[0][at], lines[1][at], lines[2][at], lines[3][at], rise, left, right);
    }
}

ELEMENT {
    enum { STRIP = STRIP_OF(WARP_PIXELS * sizeof(T)) };
    dim_t first = x * STRIP, stride = p->in.strides.n[1];
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    LINED_UP float places[2][STRIP];
    LINED_UP int32_t inside[STRIP], whole[2][STRIP];
    LINED_UP T rises[2][STRIP], lefts[2][STRIP], rights[2][STRIP], fours[STRIP][4];
    warp_positions(places[0], places[1], inside,
                   matrices + z * p->matrix_steps[0] + w * p->matrix_steps[1], p, first, y, count);
    for (int d = 0; d < 2; d++) {
        EACH_LANE (k, count) {
            whole[d][k] = (int32_t)places[d][k];
            places[d][k] -= (float)whole[d][k];
            CUBIC_WEIGHTS(places[d][k], p->slope);
            rises[d][k] = rise, lefts[d][k] = left, rights[d][k] = right;
        }
        for (int k = 0; p->slope == 0 && k < count; k++)
            rises[d][k] = p->method == SAMPLE_BILINEAR ? places[d][k] : eased(places[d][k]);
    }
    in += OFFSET(p->in.strides, 0, 0, z, w);
    uint32_t inner_rows =
        p->slope > 0 ? (uint32_t)within(p->in.dims.n[0] - 3, 0, p->in.dims.n[0]) : 0;
    uint32_t inner_columns = (uint32_t)within(p->in.dims.n[1] - 3, 0, p->in.dims.n[1]);
    for (int k = 0; k < count; k++) {
        T rise = rises[1][k], left = lefts[1][k], right = rights[1][k];
        uint32_t row = (uint32_t)whole[0][k] - 1, column = (uint32_t)whole[1][k] - 1;
        if (row < inner_rows && column < inner_columns) {
            GLOBAL const T *a = in + row + column * stride, *b = a + stride, *c = b + stride;
            EACH_LANE (j, 4)
                fours[k][j] = CUBIC(a[j], b[j], c[j], c[stride + j], rise, left, right);
        } else if (inside[k]) {
            NAME(at_edge)(fours[k], in, p, whole[0][k], whole[1][k], rise, left, right);
        } else {
            EACH_LANE (j, 4) fours[k][j] = 0;
        }
    }
    out += packed_offset(p->out_dims, first, y, z, w);
    EACH_LANE (k, count) {
        out[k] = CUBIC(fours[k][0], fours[k][1], fours[k][2], fours[k][3], rises[0][k], lefts[0][k],
                       rights[0][k]);
    }
}

#endif
