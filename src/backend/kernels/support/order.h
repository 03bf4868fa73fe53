// Template, for s32 and s64: maps the bits of any real type of that size to ordinals, which are
// signed integers in the order that a sort wants. So one sorter of each size serves every type.
#include "backend/kernels/support/types.h"

#ifndef KERNELS_ORDER_H
#define KERNELS_ORDER_H

typedef struct {
    int64_t magnitude; // a float's bits but the sign, which order a negative one backwards; or 0
    int64_t bias;      // wraps negative NaNs, or the upper half of an unsigned type, to the top
    int64_t reversal;  // all ones for a descending order
    int64_t infinity;  // greater magnitudes count as one NaN
    int64_t negative_zero; // counts as zero
} Order;

#endif

#ifdef TYPE

INLINE T NAME(ordinal)(T bits, const Order *order) {
    T magnitude = (T)order->magnitude;
    bits = (bits & magnitude) > (T)order->infinity ? magnitude : bits;
    bits = bits == (T)order->negative_zero ? 0 : bits;
    bits ^= bits < 0 ? magnitude : 0;
    return (T)((WRAPPING)bits + (WRAPPING)order->bias) ^ (T)order->reversal;
}

INLINE T NAME(from_ordinal)(T ordinal, const Order *order) {
    T bits = (T)((WRAPPING)(ordinal ^ (T)order->reversal) - (WRAPPING)order->bias);
    return bits ^ (bits < 0 ? (T)order->magnitude : 0);
}

#endif
