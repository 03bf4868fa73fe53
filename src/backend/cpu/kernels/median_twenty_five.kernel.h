// Filters a strip at each point. Each row is sorted once, for the five windows that hold it.
// Types: u8 s16 u16 s32 f32 f64
#include "backend/cpu/kernels/read_strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return in_strips(launch, LONG_STRIP); }

#else

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(LONG_STRIP), PITCH = STRIP + 4 };
    dim_t first = x * STRIP;
    int count = strip_count(STRIP, first, p->in.dims.n[0]);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    T spare[PITCH];
    KEY keys[5 * PITCH];
    for (int column = 0; column < 5; column++) {
        const T *pixels =
            NAME(read_strip)(spare, in, &p->in, p->outside, first - 2, y + column - 2, count + 4);
        EACH_LANE (k, count + 4) keys[column * PITCH + k] = NAME(key)(pixels[k]);
    }
    INDEPENDENT for (int k = 0; k < count + 4; k++) NAME(sort_row)(keys + k, PITCH);
    out += packed_offset(p->in.dims, first, y, z, w);
    for (int k = 0; k < count; k++) out[k] = NAME(median_of_rows)(keys + k, PITCH);
}

#endif
