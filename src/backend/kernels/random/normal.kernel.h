// Turns pairs of random unsigned integers into normal numbers of the same size, in place, by the
// method of Box and Muller. A point is one pair; both buffers are the same memory.
// Types: f16 f32 f64
#include "backend/kernels/random/generators.h"
#include "backend/kernels/support/element.h"
#include "backend/kernels/support/half.h"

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

// An angle over pi, and a number between 0 and 1.
#if IS_HALF
INLINE float NAME(turn)(uint16_t bits) {
    return half_to_float(half_from_float((float)bits * 0x1p-15F + 0x1p-16F));
}
INLINE float NAME(level)(uint16_t bits) {
    return half_to_float(half_from_float((float)bits * 0x1p-16F + 0x1p-17F));
}
#elif IS_SINGLE
INLINE T NAME(turn)(uint32_t bits) { return (T)(int32_t)bits * 0x1p-31F + 0x1p-32F; }
INLINE T NAME(level)(uint32_t bits) { return (T)bits * 0x1p-32F + 0x1p-33F; }
#else
INLINE T NAME(turn)(uint64_t bits) {
    return double_of_word(bits ^ (uint64_t)1 << 63) * 0x1p-63 - 1;
}
INLINE T NAME(level)(uint64_t bits) { return double_of_word(bits) * 0x1p-64 + 0x1p-65; }
#endif

// Writes the a-th number, and its partner.
INLINE void NAME(write_pair)(GLOBAL T *out, dim_t a, NAME(BITS) first, NAME(BITS) second) {
    dim_t b = a + NATIVE_LANES;
#if IS_HALF
    // Compilers merge a sine and a cosine into a call that has no vector form.
    float turn = NAME(turn)(first);
    float radius = FLOAT_MATH(sqrt)(-2 * FLOAT_MATH(log)(NAME(level)(second)));
    out[a] = half_from_float(radius * FLOAT_MATH(sin)(3.14159265F * turn));
    out[b] = half_from_float(radius * FLOAT_MATH(sin)(3.14159265F * (0.5F - turn)));
#else
#if IS_SINGLE
    T angle = 3.14159265F * NAME(turn)(first);
#else
    T angle = 3.141592653589793 * NAME(turn)(first);
#endif
    T radius = MATH(sqrt)(-2 * MATH(log)(NAME(level)(second)));
    out[a] = radius * MATH(sin)(angle);
    out[b] = radius * MATH(cos)(angle);
#endif
}

ELEMENT {
    dim_t a = i / NATIVE_LANES * NATIVE_LANES * 2 + i % NATIVE_LANES;
    NAME(write_pair)(out, a, bits[a], bits[a + NATIVE_LANES]);
}

#endif
