// Operations on bits and flags that each compiler has its own way to do.
#ifndef KERNELS_BITS_H
#define KERNELS_BITS_H

#include "backend/kernels/support/prelude.h"

#if !defined(DEVICE_CODE) && defined(__SSE2__)
#include <emmintrin.h>
#endif

// Sets a flag that other points of the launch may be setting too.
#ifdef DEVICE_CODE
#define SET_FLAG(flag) (*(flag) = 1)
#else
#define SET_FLAG(flag) __atomic_store_n(flag, 1, __ATOMIC_RELAXED)
#endif

#define WORD 32 // bits

// A bit for each of `count` pixels, up to WORD, that are `step` apart.
INLINE uint32_t mask_bits(GLOBAL const uint8_t *mask, int count, dim_t step) {
    uint32_t bits = 0;
#if !defined(DEVICE_CODE) && defined(__SSE2__)
    if (step == 1 && count == WORD) {
        for (int k = 0; k < WORD; k += 16) {
            __m128i bytes = _mm_loadu_si128((const __m128i *)(mask + k));
            bits |= (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128())) << k;
        }
        return ~bits;
    }
#endif
    for (int k = 0; k < count; k++) bits |= (uint32_t)(mask[k * step] != 0) << k;
    return bits;
}

// Clears the lowest set bit, and gives its place.
INLINE int take_bit(uint32_t *bits) {
#ifdef DEVICE_CODE
    int place = 0;
    while (!(*bits >> place & 1)) place++;
#else
    int place = __builtin_ctz(*bits);
#endif
    *bits &= *bits - 1;
    return place;
}

#endif
