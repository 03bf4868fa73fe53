// A geometric transform with bilinear interpolation. Only the fetching of pixels is left scalar.
// Types: u8 f32 f64
#include "backend/kernels/warp.h"

#ifndef TYPE

KERNEL(warp_linear);

#else

#include "backend/kernels/sample.h"

#define PARAMETERS WarpParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const float, matrices)

ELEMENT {
    enum { STRIP = STRIP_OF(LONG_STRIP) };
    dim_t first = x * STRIP, stride = p->in.strides.n[1];
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    float xs[STRIP], ys[STRIP];
    int32_t inside[STRIP], rows[STRIP], columns[STRIP];
    int32_t last_row = (int32_t)p->in.dims.n[0] - 1, last_column = (int32_t)p->in.dims.n[1] - 1;
    warp_positions(xs, ys, inside, matrices + z * p->matrix_steps[0] + w * p->matrix_steps[1], p,
                   first, y, count);
    EACH_LANE(k, count) {
        rows[k] = (int32_t)xs[k];
        columns[k] = (int32_t)ys[k];
    }
    in += OFFSET(p->in.strides, 0, 0, z, w);
    T before[STRIP][2], after[STRIP][2];
    for (int k = 0; k < count; k++) {
        GLOBAL const T *here = in + rows[k] + columns[k] * stride;
        if (rows[k] < last_row && columns[k] < last_column) {
            COPY_PAIR(before[k], here);
            COPY_PAIR(after[k], here + stride);
        } else {
            dim_t down = rows[k] < last_row, across = columns[k] < last_column ? stride : 0;
            before[k][0] = here[0];
            before[k][1] = here[down];
            after[k][0] = here[across];
            after[k][1] = here[across + down];
        }
    }
    out += packed_offset(p->out_dims, first, y, z, w);
    EACH_LANE(k, count) {
        POSITION down = xs[k] - (float)rows[k], across = ys[k] - (float)columns[k];
        SAMPLE value = BLEND(BLEND((SAMPLE)before[k][0], (SAMPLE)before[k][1], down),
                             BLEND((SAMPLE)after[k][0], (SAMPLE)after[k][1], down), across);
        out[k] = (T)(inside[k] ? value : 0);
    }
}

#endif
