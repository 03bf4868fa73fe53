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

#if IS_FLOAT && !defined(DEVICE_CODE)
// A processor sums series in line: the arguments are tame, and calls would cost three times as
// much.

typedef union {
    T value;
    NAME(BITS) bits;
} NAME(Number);

INLINE T NAME(logarithm)(T x) {
    const int fraction = IS_SINGLE ? 23 : 52, last = IS_SINGLE ? 9 : 19;
    const NAME(Number) one = {1}, low = {(T)M_SQRT1_2}, whole = {1ULL << fraction};
    NAME(Number) rest = {x}, power;
    NAME(BITS) biased = (rest.bits + one.bits - low.bits) >> fraction;
    rest.bits += one.bits - (biased << fraction); // now within a factor of the root of 2 from 1
    power.bits = whole.bits + biased;
    T s = (rest.value - 1) / (rest.value + 1), sum = (T)(2.0 / last);
    for (int n = last - 2; n > 0; n -= 2) sum = MULTIPLY_ADD(sum, s * s, (T)(2.0 / n));
    return s * sum + (power.value - (whole.value + (T)(one.bits >> fraction))) * (T)M_LN2;
}

// The terms of a sine's or a cosine's series up to the power `last`, over the first of them.
INLINE T NAME(alternating_series)(T square, int last) {
    double factorial = 1;
    for (int n = 2; n <= last; n++) factorial *= n;
    T sum = (T)(1 / factorial);
    for (int n = last; n > 1; n -= 2) {
        factorial /= n * (n - 1);
        sum = MULTIPLY_ADD(sum, -square, (T)(1 / factorial));
    }
    return sum;
}

// `turn` is the angle over pi.
INLINE void NAME(place)(T *first, T *second, T turn, T level) {
    const T rounder = IS_SINGLE ? 0x1.8p22 : 0x1.8p51; // its last bit counts quarters of a circle
    NAME(Number) quarters = {turn + rounder};
    T angle = (turn - (quarters.value - rounder)) * (T)M_PI;
    NAME(Number) radius = {MATH(sqrt)(-2 * NAME(logarithm)(level))};
    radius.bits ^= quarters.bits >> 1 << (8 * sizeof(T) - 1);
    T sine = radius.value * angle * NAME(alternating_series)(angle * angle, IS_SINGLE ? 9 : 15);
    T cosine = radius.value * NAME(alternating_series)(angle * angle, IS_SINGLE ? 8 : 16);
    *first = quarters.bits & 1 ? cosine : sine;
    *second = quarters.bits & 1 ? -sine : cosine;
}
#elif IS_FLOAT
INLINE void NAME(place)(GLOBAL T *first, GLOBAL T *second, T turn, T level) {
#if IS_SINGLE
    T angle = 3.14159265F * turn;
#else
    T angle = 3.141592653589793 * turn;
#endif
    T radius = MATH(sqrt)(-2 * MATH(log)(level));
    *first = radius * MATH(sin)(angle);
    *second = radius * MATH(cos)(angle);
}
#endif

ELEMENT {
    dim_t a = i / NATIVE_LANES * NATIVE_LANES * 2 + i % NATIVE_LANES, b = a + NATIVE_LANES;
#if IS_HALF
    // Compilers merge a sine and a cosine into a call that has no vector form.
    float turn = half_to_float(half_from_float((float)bits[a] * 0x1p-15F + 0x1p-16F));
    float level = half_to_float(half_from_float((float)bits[b] * 0x1p-16F + 0x1p-17F));
    float radius = FLOAT_MATH(sqrt)(-2 * FLOAT_MATH(log)(level));
    out[a] = half_from_float(radius * FLOAT_MATH(sin)(3.14159265F * turn));
    out[b] = half_from_float(radius * FLOAT_MATH(sin)(3.14159265F * (0.5F - turn)));
#elif IS_SINGLE
    T turn = (T)(int32_t)bits[a] * 0x1p-31F + 0x1p-32F;
    NAME(place)(out + a, out + b, turn, (T)bits[b] * 0x1p-32F + 0x1p-33F);
#else
    T turn = double_of_word(bits[a] ^ (uint64_t)1 << 63) * 0x1p-63 - 1;
    NAME(place)(out + a, out + b, turn, double_of_word(bits[b]) * 0x1p-64 + 0x1p-65);
#endif
}

#endif
