// The median of a 3x3 window. Each row of three is sorted once, for the three windows that hold it.
// Types: u8 s16 u16 s32 f32 f64
#include "backend/kernels/image/median.h"

#ifndef TYPE

KERNEL(median_nine);

#else

#define PARAMETERS MedianParameters
#define BUFFERS(X) X(T, out) X(const T, in)

ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->in.dims.n[0]);
    READ_NEIGHBOURS(in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, p->outside, first, y, count);
    KEY low[STRIP_OF(LONG_STRIP) + 2], mid[STRIP_OF(LONG_STRIP) + 2],
        high[STRIP_OF(LONG_STRIP) + 2];
    for (int k = 0; k < count + 2; k++) {
        KEY a = NAME(key)(left[k]), b = NAME(key)(middle[k]), c = NAME(key)(right[k]);
        low[k] = NAME(lowest)(a, b, c);
        mid[k] = NAME(between)(a, b, c);
        high[k] = NAME(highest)(a, b, c);
    }
    out += packed_offset(p->in.dims, first, y, z, w);
    for (int k = 0; k < count; k++) {
        out[k] = NAME(value)(NAME(between)(NAME(highest)(low[k], low[k + 1], low[k + 2]),
                                           NAME(between)(mid[k], mid[k + 1], mid[k + 2]),
                                           NAME(lowest)(high[k], high[k + 1], high[k + 2])));
    }
}

#endif
