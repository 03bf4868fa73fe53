// The median of a 5x5 window. Once its rows and then its columns are sorted, the median is among
// the three middle diagonals.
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

// The compiler drops the exchanges whose results are not used.
INLINE NAME(Five) NAME(sorted)(KEY a, KEY b, KEY c, KEY d, KEY e) {
    NAME(exchange)
    (&a, &d), NAME(exchange)(&b, &e), NAME(exchange)(&a, &c), NAME(exchange)(&b, &d),
        NAME(exchange)(&a, &b);
    NAME(exchange)(&c, &e), NAME(exchange)(&b, &c), NAME(exchange)(&d, &e), NAME(exchange)(&c, &d);
    NAME(Five) five = {a, b, c, d, e};
    return five;
}

INLINE NAME(Five) NAME(sorted_run)(const KEY *keys) {
    return NAME(sorted)(keys[0], keys[1], keys[2], keys[3], keys[4]);
}

// Sorts a row of keys whose columns are `pitch` apart.
INLINE void NAME(sort_row)(KEY *keys, int pitch) {
    NAME(Five)
    row = NAME(sorted)(keys[0], keys[pitch], keys[2 * pitch], keys[3 * pitch], keys[4 * pitch]);
    keys[0] = row.a, keys[pitch] = row.b, keys[2 * pitch] = row.c;
    keys[3 * pitch] = row.d, keys[4 * pitch] = row.e;
}

INLINE T NAME(median_of_rows)(const KEY *keys, int pitch) {
    NAME(Five) a = NAME(sorted_run)(keys), b = NAME(sorted_run)(keys + pitch);
    NAME(Five) c = NAME(sorted_run)(keys + 2 * pitch), d = NAME(sorted_run)(keys + 3 * pitch);
    NAME(Five) e = NAME(sorted_run)(keys + 4 * pitch);
    KEY below = NAME(higher)(NAME(higher)(a.d, b.c), NAME(higher)(c.b, d.a));
    KEY above = NAME(lower)(NAME(lower)(b.e, c.d), NAME(lower)(d.c, e.b));
    return NAME(value)(NAME(between)(below, NAME(sorted)(a.e, b.d, c.c, d.b, e.a).c, above));
}

ELEMENT {
    T square[25];
    NAME(read_square)(square, 5, in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, p->outside, x, y);
    KEY keys[25];
    for (int k = 0; k < 25; k++) keys[k] = NAME(key)(square[k]);
    for (int k = 0; k < 5; k++) NAME(sort_row)(keys + k, 5);
    out[i] = NAME(median_of_rows)(keys, 5);
}

#endif
