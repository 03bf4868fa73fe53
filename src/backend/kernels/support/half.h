// Conversions between float and the bits of an IEEE binary16 number, without branches. A prelude
// whose language has them built in defines HAS_HALF_CONVERSIONS.
#ifndef KERNELS_HALF_H
#define KERNELS_HALF_H

#include "backend/kernels/support/prelude.h"

typedef union {
    float value;
    uint32_t bits;
} FloatBits;

INLINE uint32_t float_to_bits(float value) {
    FloatBits both;
    both.value = value;
    return both.bits;
}

INLINE float float_from_bits(uint32_t bits) {
    FloatBits both;
    both.bits = bits;
    return both.value;
}

#if HAS_DOUBLE
#define BITS_BEYOND_FLOAT ((uint64_t)0x1FFFFFFF) // of a double's significand

// Rounds to a float's precision, setting its last bit if anything is lost. Rounding that again, to
// binary16, gives what rounding once would.
INLINE double round_to_odd(double value) {
    union {
        double value;
        uint64_t bits;
    } both;
    both.value = value;
    both.bits |= (both.bits & BITS_BEYOND_FLOAT) + BITS_BEYOND_FLOAT;
    both.bits &= ~BITS_BEYOND_FLOAT;
    return both.value;
}
#endif

#ifndef HAS_HALF_CONVERSIONS

// The exponents are biased by 127 and 15.
#define EXPONENT_SHIFT (112U << 23)

INLINE float half_to_float(uint16_t bits) {
    uint32_t magnitude = bits & 0x7FFFU;
    uint32_t normal = (magnitude << 13) + (magnitude >= 0x7C00U ? 2 : 1) * EXPONENT_SHIFT;
    uint32_t subnormal = float_to_bits((float)(int32_t)magnitude * 0x1p-24F);
    return float_from_bits((magnitude < 0x400U ? subnormal : normal) | (bits & 0x8000U) << 16);
}

// Rounds to nearest, ties to even.
INLINE uint16_t half_from_float(float value) {
    uint32_t bits = float_to_bits(value), magnitude = bits & 0x7FFFFFFFU;
    uint32_t normal = (magnitude - EXPONENT_SHIFT + 0xFFFU + (magnitude >> 13 & 1U)) >> 13;
    // Adding a half leaves a last place worth 2^-24, so the addition does the rounding.
    uint32_t subnormal = float_to_bits(float_from_bits(magnitude) + 0.5F) - float_to_bits(0.5F);
    uint32_t finite = magnitude < 113U << 23 ? subnormal : normal;
    uint32_t beyond = magnitude > 0x7F800000U ? 0x7E00U : 0x7C00U;
    return (uint16_t)((magnitude < 143U << 23 ? finite : beyond) | (bits >> 16 & 0x8000U));
}

#endif
#endif
