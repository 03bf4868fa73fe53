// Transforms a strip at each point. Only fetching the pixels is left scalar.
// Types: u8 u16 f32 f64
#include "backend/cpu/kernels/redo.h"
#include "backend/cpu/kernels/warp_positions.h"

#ifndef TYPE

OVERRIDE_LAUNCH {
    in_runs(launch, 0, WARP_STRIP);
    return true;
}

#else

INLINE SAMPLE NAME(quick_blend)(SAMPLE from, SAMPLE to, POSITION share) {
    return share < 1 ? BLEND(from, to, share) : to;
}

OVERRIDE_ELEMENT {
    enum { STRIP = WARP_STRIP };
    dim_t first = x * STRIP, stride = p->in.strides.n[1];
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    LINED_UP float xs[STRIP], ys[STRIP];
    LINED_UP int32_t inside[STRIP], offsets[STRIP];
    int32_t last_row = (int32_t)p->in.dims.n[0] - 1, last_column = (int32_t)p->in.dims.n[1] - 1;
    warp_positions(xs, ys, inside, warp_matrix(matrices, p, z, w), p, first, y, count);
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
            xs[k] = cosine_share(xs[k] < 1 ? xs[k] : 1);
            ys[k] = cosine_share(ys[k] < 1 ? ys[k] : 1);
        }
    }
    const T *image = in + OFFSET(p->in.strides, 0, 0, z, w);
    LINED_UP T before[2 * STRIP], after[2 * STRIP];
    FETCH(NAME(PAIR), before, image, offsets, 0, count);
    FETCH(NAME(PAIR), after, image + stride, offsets, 0, count);
    out += packed_offset(p->out_dims, first, y, z, w);
    EACH_LANE (k, count) {
        SAMPLE value =
            NAME(quick_blend)(NAME(quick_blend)(before[2 * k], before[2 * k + 1], xs[k]),
                              NAME(quick_blend)(after[2 * k], after[2 * k + 1], xs[k]), ys[k]);
        out[k] = (T)(inside[k] ? value : 0);
    }
    REDO_UNLESS_FINITE(out, count, first, y, in, matrices);
}

#endif
