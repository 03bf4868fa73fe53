// Runs the network on a strip of windows at each point.
// Types: u8 s16 u16 s32 f32 f64 s64 u64
#include "backend/cpu/kernels/read_strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return in_strips(launch, SHORT_STRIP); }

#else

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(SHORT_STRIP) };
    dim_t first = x * STRIP;
    in += OFFSET(p->in.strides, 0, 0, z, w);
    int rows = (int)p->rows;
    T spare[STRIP + NETWORK_INPUTS];
    LINED_UP KEY keys[NETWORK_INPUTS][STRIP];
    for (int column = 0; column < p->columns; column++) {
        const T *pixels = NAME(read_strip)(spare, in, &p->in, p->outside, first - rows / 2,
                                           y + column - p->columns / 2, STRIP + rows - 1);
        for (int row = 0; row < rows; row++) {
            KEY *to = keys[column * rows + row];
            EACH_LANE (k, STRIP) to[k] = NAME(key)(pixels[row + k]);
        }
    }
    for (int exchange = 0; exchange < p->exchanges; exchange++, pairs += 2) {
        KEY *a = keys[pairs[0]], *b = keys[pairs[1]];
        EACH_LANE (k, STRIP) {
            KEY low = NAME(lower)(a[k], b[k]), high = NAME(higher)(a[k], b[k]);
            a[k] = low;
            b[k] = high;
        }
    }
    int count = strip_count(STRIP, first, p->in.dims.n[0]);
    out += packed_offset(p->in.dims, first, y, z, w);
    for (int k = 0; k < count; k++) out[k] = NAME(value)(keys[p->rank][k]);
}

#endif
