// The median of a 5x5 window. Once its rows and then its columns are sorted, the median is among
// the three middle diagonals. Each row is sorted once, for the five windows that hold it.
// Types: u8 s16 u16 s32 f32 f64
#include "backend/kernels/image/median.h"

#ifndef TYPE

KERNEL(median_twenty_five);

#else

#define PARAMETERS MedianParameters
#define BUFFERS(X) X(T, out) X(const T, in)

typedef struct {
    KEY a, b, c, d, e;
} NAME(Five);

#define EXCHANGE(low, high)                                                                        \
    lower = NAME(lower)(low, high), (high) = NAME(higher)(low, high), (low) = lower

// The compiler drops the exchanges whose results are not used.
INLINE NAME(Five) NAME(sorted)(KEY a, KEY b, KEY c, KEY d, KEY e) {
    KEY lower;
    EXCHANGE(a, d), EXCHANGE(b, e), EXCHANGE(a, c), EXCHANGE(b, d), EXCHANGE(a, b);
    EXCHANGE(c, e), EXCHANGE(b, c), EXCHANGE(d, e), EXCHANGE(c, d);
    NAME(Five) five = {a, b, c, d, e};
    return five;
}

INLINE NAME(Five) NAME(sorted_run)(const KEY *keys) {
    return NAME(sorted)(keys[0], keys[1], keys[2], keys[3], keys[4]);
}

ELEMENT {
    enum { STRIP = STRIP_OF(LONG_STRIP) };
    dim_t first = x * STRIP;
    int count = strip_count(STRIP, first, p->in.dims.n[0]);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    T spare[STRIP + 4];
    KEY keys[5][STRIP + 4];
    for (int column = 0; column < 5; column++) {
        const T *pixels =
            NAME(read_strip)(spare, in, &p->in, p->outside, first - 2, y + column - 2, count + 4);
        EACH_LANE (k, count + 4) keys[column][k] = NAME(key)(pixels[k]);
    }
    for (int k = 0; k < count + 4; k++) {
        NAME(Five) row = NAME(sorted)(keys[0][k], keys[1][k], keys[2][k], keys[3][k], keys[4][k]);
        keys[0][k] = row.a, keys[1][k] = row.b, keys[2][k] = row.c;
        keys[3][k] = row.d, keys[4][k] = row.e;
    }
    out += packed_offset(p->in.dims, first, y, z, w);
    for (int k = 0; k < count; k++) {
        NAME(Five) a = NAME(sorted_run)(keys[0] + k), b = NAME(sorted_run)(keys[1] + k);
        NAME(Five) c = NAME(sorted_run)(keys[2] + k), d = NAME(sorted_run)(keys[3] + k);
        NAME(Five) e = NAME(sorted_run)(keys[4] + k);
        KEY below = NAME(higher)(NAME(higher)(a.d, b.c), NAME(higher)(c.b, d.a));
        KEY above = NAME(lower)(NAME(lower)(b.e, c.d), NAME(lower)(d.c, e.b));
        out[k] = NAME(value)(NAME(between)(below, NAME(sorted)(a.e, b.d, c.c, d.b, e.a).c, above));
    }
}

#endif
