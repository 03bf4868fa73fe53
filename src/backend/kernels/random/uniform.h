// Template: what the kernels that make uniform numbers of TYPE share.
#include "backend/kernels/random/generators.h"
#include "backend/kernels/support/half.h"

#ifndef KERNELS_UNIFORM_H
#define KERNELS_UNIFORM_H

typedef struct {
    dim_t length;
    uint64_t seed, counter;
    uint64_t mask; // the bits that an integer keeps
} UniformParameters;

// How many values one draw of 128 bits makes.
#define DRAW_BYTES 16
#define DRAWN (DRAW_BYTES / (int)sizeof(T))

#endif

#ifdef TYPE

INLINE T NAME(uniform_value)(const uint32_t *words, int k, uint64_t mask) {
    int size = (int)sizeof(T);
    WRAPPING bits = words[k * size / 4] >> (k * size % 4 * 8);
    if (size == 8) bits = (WRAPPING)((uint64_t)bits << 32 | words[(2 * k + 1) % 4]);
#if IS_HALF
    return half_from_float(1 - ((float)(bits & 0xFFFFU) * 0x1p-16F + 0x1p-17F));
#elif IS_SINGLE
    return 1 - ((float)bits * 0x1p-32F + 0x1p-33F);
#elif IS_FLOAT
    return 1 - (double_of_word(bits) * 0x1p-64 + 0x1p-65);
#else
    return (T)(bits & (WRAPPING)mask);
#endif
}

// Writes the values of one draw, `lanes` apart. With one lane the buffer has room for whole draws,
// since the check would keep the loop from being vectorised.
INLINE void NAME(write_draw)(GLOBAL T *out, const UniformParameters *p, const uint32_t *words,
                             dim_t first, int lanes) {
    for (int k = 0; k < DRAWN; k++) {
        dim_t position = first + (dim_t)k * lanes;
        if (lanes > 1 && position >= p->length) break;
        out[position] = NAME(uniform_value)(words, k, p->mask);
    }
}

#endif
