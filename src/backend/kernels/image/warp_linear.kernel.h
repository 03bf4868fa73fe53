// A geometric transform between the four nearest pixels. Only fetching them is left scalar.
// An image must have two rows and two columns, and span fewer than 2^31 elements.
// Types: u8 u16 f32 f64
#include "backend/kernels/image/warp.h"

#ifndef TYPE

KERNEL(warp_linear);

#else

#include "backend/kernels/signal/sample.h"

#define PARAMETERS WarpParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const float, matrices)

INLINE SAMPLE NAME(blend_up_to)(SAMPLE from, SAMPLE to, POSITION share) {
    return share < 1 ? BLEND(from, to, share) : to;
}

ELEMENT {
    enum { STRIP = STRIP_OF(WARP_PIXELS * sizeof(T)) };
    dim_t first = x * STRIP, stride = p->in.strides.n[1];
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    LINED_UP float xs[STRIP], ys[STRIP];
    LINED_UP int32_t inside[STRIP], offsets[STRIP];
    int32_t last_row = (int32_t)p->in.dims.n[0] - 1, last_column = (int32_t)p->in.dims.n[1] - 1;
    warp_positions(xs, ys, inside, matrices + z * p->matrix_steps[0] + w * p->matrix_steps[1], p,
                   first, y, count);
    // The last row and column belong to the squares before them, and have a share of 1 or more.
    EACH_LANE (k, count) {
        int32_t row = (int32_t)xs[k], column = (int32_t)ys[k];
        row -= row >= last_row;
        column -= column >= last_column;
        offsets[k] = row + column * (int32_t)stride;
        xs[k] -= (float)row;
        ys[k] -= (float)column;
    }
    if (p->method == SAMPLE_BILINEAR_COSINE) {
        EACH_LANE (k, count) {
            xs[k] = eased(xs[k] < 1 ? xs[k] : 1);
            ys[k] = eased(ys[k] < 1 ? ys[k] : 1);
        }
    }
    in += OFFSET(p->in.strides, 0, 0, z, w);
    LINED_UP T before[2 * STRIP], after[2 * STRIP];
    FETCH(NAME(PAIR), 2, before, in, offsets[k], count);
    FETCH(NAME(PAIR), 2, after, in + stride, offsets[k], count);
    out += packed_offset(p->out_dims, first, y, z, w);
    EACH_LANE (k, count) {
        SAMPLE value =
            NAME(blend_up_to)(NAME(blend_up_to)(before[2 * k], before[2 * k + 1], xs[k]),
                              NAME(blend_up_to)(after[2 * k], after[2 * k + 1], xs[k]), ys[k]);
        out[k] = (T)(inside[k] ? value : 0);
    }
}

#endif
