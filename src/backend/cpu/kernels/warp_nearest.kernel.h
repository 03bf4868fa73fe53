// Transforms a strip at each point. Only fetching the pixels is left scalar.
// Types: u8 u16 u32 u64 c64
#include "backend/cpu/kernels/warp_positions.h"

#ifndef TYPE

OVERRIDE_LAUNCH {
    in_runs(launch, 0, WARP_STRIP);
    return true;
}

#else

OVERRIDE_ELEMENT {
    enum { STRIP = WARP_STRIP };
    dim_t first = x * STRIP;
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    LINED_UP float xs[STRIP], ys[STRIP], rounding = p->method == SAMPLE_NEAREST ? 0.5F : 0;
    LINED_UP int32_t inside[STRIP];
    LINED_UP dim_t offsets[STRIP];
    int32_t height = (int32_t)p->in.dims.n[0], width = (int32_t)p->in.dims.n[1], all = 1;
    int32_t stride = (int32_t)p->in.strides.n[1];
    warp_positions(xs, ys, inside, warp_matrix(matrices, p, z, w), p, first, y, count);
    for (int k = 0; k < count; k++) {
        int32_t row = (int32_t)(xs[k] + rounding), column = (int32_t)(ys[k] + rounding);
        all &= inside[k] &= (row < height) & (column < width);
        offsets[k] = (row & -inside[k]) + (dim_t)(column & -inside[k]) * stride;
    }
    in += OFFSET(p->in.strides, 0, 0, z, w);
    out += packed_offset(p->out_dims, first, y, z, w);
    FETCH(T, out, in, offsets, 0, count);
    const T zero = {0};
    for (int k = 0; !all && k < count; k++) {
        T pixel = out[k];
        out[k] = inside[k] ? pixel : zero;
    }
}

#endif
