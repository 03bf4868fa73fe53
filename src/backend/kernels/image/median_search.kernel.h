// The pixel of some rank in a window of any size, by radix selection: each bit is found by counting
// the keys below a guess.
// Types: u8 s16 u16 s32 f32 f64 s64 u64
#include "backend/kernels/image/median.h"

#ifndef TYPE

KERNEL(median_search);

#else

#define PARAMETERS MedianParameters
#define BUFFERS(X) X(T, out) X(const T, in)

ELEMENT {
    in += OFFSET(p->in.strides, 0, 0, z, w);
    KEY found = TRAIT(PICK_LEAST, KEY_TYPE);
    for (int place = 8 * sizeof(KEY) - 1; place >= 0; place--) {
        KEY guess = (KEY)(found ^ (KEY)((uint64_t)1 << place));
        dim_t below = 0;
        for (dim_t column = 0; column < p->columns; column++)
            for (dim_t row = 0; row < p->rows; row++)
                below += NAME(key_at)(in, p, x, y, row, column) < guess;
        if (below <= p->rank) found = guess;
    }
    out[i] = NAME(value)(found);
}

#endif
