// Transforms a strip at each point. Away from the edges, four rows are one vector.
// Types: f32 f64
#include "backend/cpu/kernels/redo.h"
#include "backend/cpu/kernels/warp_positions.h"

#ifndef TYPE

OVERRIDE_LAUNCH {
    in_runs(launch, 0, WARP_STRIP);
    return true;
}

#else

OUT_OF_LINE void NAME(at_edge)(T *four, const T *in, const PARAMETERS *p, dim_t row, dim_t column,
                               T rise, T left, T right) {
    NAME(four_rows)(four, in, p, row, column, rise, left, right);
}

OVERRIDE_ELEMENT {
    enum { STRIP = WARP_STRIP };
    dim_t first = x * STRIP, stride = p->in.strides.n[1];
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    LINED_UP float places[2][STRIP];
    LINED_UP int32_t inside[STRIP], whole[2][STRIP];
    LINED_UP T rises[2][STRIP], lefts[2][STRIP], rights[2][STRIP], fours[STRIP][4];
    warp_positions(places[0], places[1], inside, warp_matrix(matrices, p, z, w), p, first, y,
                   count);
    for (int d = 0; d < 2; d++) {
        EACH_LANE (k, count) {
            whole[d][k] = (int32_t)places[d][k];
            places[d][k] -= (float)whole[d][k];
            T t = places[d][k];
            rises[d][k] = NAME(cubic_rise)(t);
            lefts[d][k] = NAME(cubic_left)(t, p->slope);
            rights[d][k] = NAME(cubic_right)(t, p->slope);
        }
        for (int k = 0; p->slope == 0 && k < count; k++)
            rises[d][k] = p->method == SAMPLE_BILINEAR ? places[d][k] : cosine_share(places[d][k]);
    }
    const T *image = in + OFFSET(p->in.strides, 0, 0, z, w);
    uint32_t inner_rows =
        p->slope > 0 ? (uint32_t)within(p->in.dims.n[0] - 3, 0, p->in.dims.n[0]) : 0;
    uint32_t inner_columns = (uint32_t)within(p->in.dims.n[1] - 3, 0, p->in.dims.n[1]);
    for (int k = 0; k < count; k++) {
        T rise = rises[1][k], left = lefts[1][k], right = rights[1][k];
        uint32_t row = (uint32_t)whole[0][k] - 1, column = (uint32_t)whole[1][k] - 1;
        if (row < inner_rows && column < inner_columns) {
            const T *a = image + row + column * stride, *b = a + stride, *c = b + stride;
            EACH_LANE (j, 4)
                fours[k][j] = CUBIC(a[j], b[j], c[j], c[stride + j], rise, left, right);
        } else if (inside[k]) {
            NAME(at_edge)(fours[k], image, p, whole[0][k], whole[1][k], rise, left, right);
        } else {
            EACH_LANE (j, 4) fours[k][j] = 0;
        }
    }
    out += packed_offset(p->out_dims, first, y, z, w);
    EACH_LANE (k, count) {
        out[k] = CUBIC(fours[k][0], fours[k][1], fours[k][2], fours[k][3], rises[0][k], lefts[0][k],
                       rights[0][k]);
    }
    REDO_UNLESS_FINITE(out, count, first, y, in, matrices);
}

#endif
