// What the median kernels share. They order pixels by integer keys, in which NaN is the greatest.
#include "backend/kernels/image/frame.h"

#ifndef KERNELS_MEDIAN_H
#define KERNELS_MEDIAN_H

#define NETWORK_INPUTS 128 // the largest window that a sorting network serves

typedef struct {
    Frame in;
    dim_t rows, columns; // of the window
    dim_t rank;          // how many of its pixels come before the one that is wanted
    int32_t outside, exchanges;
} MedianParameters;

#endif

#ifdef TYPE

#undef KEY_TYPE
#if !IS_FLOAT
#define KEY_TYPE TYPE
#elif IS_SINGLE
#define KEY_TYPE s32
#else
#define KEY_TYPE s64
#endif
#define KEY ELEMENT_OF(KEY_TYPE)

#if IS_FLOAT
typedef union {
    T value;
    KEY bits;
} NAME(Bits);

// Reverses the order of the negative numbers. It is its own inverse.
INLINE KEY NAME(unfold)(KEY bits) {
    return bits ^ ((bits >> (8 * sizeof(KEY) - 1)) & TRAIT(PICK_GREATEST, KEY_TYPE));
}

INLINE KEY NAME(key)(T value) {
    NAME(Bits) both = {value};
    return value != value ? TRAIT(PICK_GREATEST, KEY_TYPE) : NAME(unfold)(both.bits);
}

INLINE T NAME(value)(KEY key) {
    NAME(Bits) both;
    both.bits = NAME(unfold)(key);
    return both.value;
}
#else
INLINE KEY NAME(key)(T value) { return value; }
INLINE T NAME(value)(KEY key) { return key; }
#endif

// The key at a row and column of the window around (x, y).
INLINE KEY NAME(key_at)(GLOBAL const T *image, const MedianParameters *p, dim_t x, dim_t y,
                        dim_t row, dim_t column) {
    return NAME(key)(NAME(pixel_at)(image, &p->in, p->outside, x + row - p->rows / 2,
                                    y + column - p->columns / 2));
}

INLINE KEY NAME(lower)(KEY a, KEY b) { return a < b ? a : b; }
INLINE KEY NAME(higher)(KEY a, KEY b) { return a < b ? b : a; }
INLINE void NAME(exchange)(KEY *low, KEY *high) {
    KEY a = *low, b = *high;
    *low = NAME(lower)(a, b);
    *high = NAME(higher)(a, b);
}
INLINE KEY NAME(lowest)(KEY a, KEY b, KEY c) { return NAME(lower)(NAME(lower)(a, b), c); }
INLINE KEY NAME(highest)(KEY a, KEY b, KEY c) { return NAME(higher)(NAME(higher)(a, b), c); }
INLINE KEY NAME(between)(KEY a, KEY b, KEY c) {
    return NAME(higher)(NAME(lower)(a, b), NAME(lower)(NAME(higher)(a, b), c));
}

#endif
