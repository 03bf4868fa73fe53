// Uniform random numbers from Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
//
// A point makes 128 bits. To give ArrayFire's stream, their values go UNIFORM_LANES apart, and the
// counter is the position of the first.
// Types: u8 u16 u32 u64 f16 f32 f64
#include "backend/kernels/element.h"
#include "backend/kernels/half.h"

#ifndef TYPE

typedef struct {
    dim_t length;
    uint64_t seed, counter;
} UniformParameters;

enum { UNIFORM_LANES = 256 };

KERNEL(uniform);

#else

#define PARAMETERS UniformParameters
#define BUFFERS(X) X(T, out)

INLINE T NAME(value)(const uint32_t *words, int k) {
    int size = (int)sizeof(T);
    WRAPPING bits = words[k * size / 4] >> (k * size % 4 * 8);
    if (size == 8) bits = (WRAPPING)((uint64_t)bits << 32 | words[(2 * k + 1) % 4]);
#if IS_HALF
    return half_from_float(1 - ((float)(bits & 0xFFFFU) * 0x1p-16F + 0x1p-17F));
#elif IS_SINGLE
    return 1 - ((float)bits * 0x1p-32F + 0x1p-33F);
#elif IS_FLOAT
    return 1 - ((double)bits * 0x1p-64 + 0x1p-65);
#else
    return (T)bits;
#endif
}

ELEMENT {
    const int count = 16 / (int)sizeof(T);
    dim_t first = y * UNIFORM_LANES * count + x;
    uint64_t counter = p->counter + (uint64_t)first;
    uint32_t words[4] = {(uint32_t)counter, (uint32_t)(counter >> 32), counter < p->counter, 0};
    uint32_t key0 = (uint32_t)p->seed, key1 = (uint32_t)(p->seed >> 32);
    for (int round = 0; round < 10; round++, key0 += 0x9E3779B9U, key1 += 0xBB67AE85U) {
        uint64_t low = (uint64_t)words[0] * 0xD2511F53U, high = (uint64_t)words[2] * 0xCD9E8D57U;
        words[0] = (uint32_t)(high >> 32) ^ words[1] ^ key0;
        words[1] = (uint32_t)high;
        words[2] = (uint32_t)(low >> 32) ^ words[3] ^ key1;
        words[3] = (uint32_t)low;
    }
    for (int k = 0; k < count; k++) {
        dim_t position = first + (dim_t)k * UNIFORM_LANES;
        if (position < p->length) out[position] = NAME(value)(words, k);
    }
}

#endif
