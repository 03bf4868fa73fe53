// Filters a strip at each point. Each row is sorted once, for the three windows that hold it.
// Types: u8 s16 u16 s32 f32 f64
#include "backend/cpu/kernels/read_strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return in_strips(launch, LONG_STRIP); }

#else

OVERRIDE_ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->in.dims.n[0]);
    T spare[3][STRIP_OF(LONG_STRIP) + 4];
    NAME(Neighbours)
    near = NAME(read_neighbours)(spare, in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, p->outside,
                                 first, y, count);
    const T *left = near.left, *middle = near.middle, *right = near.right;
    KEY low[STRIP_OF(LONG_STRIP) + 2], mid[STRIP_OF(LONG_STRIP) + 2],
        high[STRIP_OF(LONG_STRIP) + 2];
    for (int k = 0; k < count + 2; k++) {
        KEY a = NAME(key)(left[k]), b = NAME(key)(middle[k]), c = NAME(key)(right[k]);
        low[k] = NAME(lowest)(a, b, c);
        mid[k] = NAME(between)(a, b, c);
        high[k] = NAME(highest)(a, b, c);
    }
    out += packed_offset(p->in.dims, first, y, z, w);
    for (int k = 0; k < count; k++) out[k] = NAME(median_of_rows)(low + k, mid + k, high + k);
}

#endif
