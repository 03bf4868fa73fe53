// The pixel of some rank in a small window, by a selection network: a list of exchanges that sort
// as much as it needs.
// Types: u8 s16 u16 s32 f32 f64 s64 u64
#include "backend/kernels/image/median.h"

#ifndef TYPE

KERNEL(median_network);

#else

#define PARAMETERS MedianParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const uint8_t, pairs)

ELEMENT {
    in += OFFSET(p->in.strides, 0, 0, z, w);
    KEY keys[NETWORK_INPUTS];
    for (int column = 0, k = 0; column < p->columns; column++)
        for (int row = 0; row < p->rows; row++) keys[k++] = NAME(key_at)(in, p, x, y, row, column);
    for (int exchange = 0; exchange < p->exchanges; exchange++, pairs += 2)
        NAME(exchange)(keys + pairs[0], keys + pairs[1]);
    out[i] = NAME(value)(keys[p->rank]);
}

#endif
