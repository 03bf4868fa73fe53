// Turns pairs of random unsigned integers into normal numbers of the same size, in place, by the
// method of Box and Muller. A point is one pair; both buffers are the same memory.
// Types: f16 f32 f64
#include "backend/kernels/element.h"
#include "backend/kernels/generators.h"
#include "backend/kernels/half.h"

#ifndef TYPE

typedef struct {
    int32_t unused;
} NormalParameters;

KERNEL(normal);

#define BITS_f16 uint16_t
#define BITS_f32 uint32_t
#define BITS_f64 uint64_t

#else

#define PARAMETERS NormalParameters
#define BUFFERS(X) X(T, out) X(const NAME(BITS), bits)

// The cosine is taken as a sine because compilers merge the two into a call that has no vector
// form.
ELEMENT {
    dim_t a = i / NATIVE_LANES * NATIVE_LANES * 2 + i % NATIVE_LANES, b = a + NATIVE_LANES;
#if IS_HALF
    float turn = half_to_float(half_from_float((float)bits[a] * 0x1p-15F + 0x1p-16F));
    float level = half_to_float(half_from_float((float)bits[b] * 0x1p-16F + 0x1p-17F));
    float radius = FLOAT_MATH(sqrt)(-2 * FLOAT_MATH(log)(level));
    out[a] = half_from_float(radius * FLOAT_MATH(sin)(3.14159265F * turn));
    out[b] = half_from_float(radius * FLOAT_MATH(sin)(3.14159265F * (0.5F - turn)));
#else
#if IS_SINGLE
    T turn = (T)bits[a] * 0x1p-31F + 0x1p-32F, level = (T)bits[b] * 0x1p-32F + 0x1p-33F;
    const T pi = 3.14159265F;
#else
    T turn = ((int32_t)(bits[a] >> 32) * 0x1p32 + (uint32_t)bits[a]) * 0x1p-63 + 0x1p-64;
    T level = double_of_words((uint32_t)(bits[b] >> 32), (uint32_t)bits[b]) * 0x1p-64 + 0x1p-65;
    const T pi = 3.141592653589793;
#endif
    T radius = MATH(sqrt)(-2 * MATH(log)(level));
    out[a] = radius * MATH(sin)(pi * turn);
    out[b] = radius * MATH(sin)(pi * (0.5F - turn));
#endif
}

#endif
