// The median of a 3x3 window, by the network of Paeth (1990).
// Types: u8 s16 u16 s32 f32 f64
#include "backend/kernels/image/median.h"

#ifndef TYPE

KERNEL(median_nine);

#else

#define PARAMETERS MedianParameters
#define BUFFERS(X) X(T, out) X(const T, in)

// Given the least, middle and greatest key of each of the three rows.
INLINE T NAME(median_of_rows)(const KEY *low, const KEY *mid, const KEY *high) {
    return NAME(value)(NAME(between)(NAME(highest)(low[0], low[1], low[2]),
                                     NAME(between)(mid[0], mid[1], mid[2]),
                                     NAME(lowest)(high[0], high[1], high[2])));
}

ELEMENT {
    T square[9];
    NAME(read_square)(square, 3, in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, p->outside, x, y);
    KEY low[3], mid[3], high[3];
    for (int k = 0; k < 3; k++) {
        KEY a = NAME(key)(square[k]), b = NAME(key)(square[3 + k]), c = NAME(key)(square[6 + k]);
        low[k] = NAME(lowest)(a, b, c);
        mid[k] = NAME(between)(a, b, c);
        high[k] = NAME(highest)(a, b, c);
    }
    out[i] = NAME(median_of_rows)(low, mid, high);
}

#endif
