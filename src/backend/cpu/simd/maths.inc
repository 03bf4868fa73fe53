// Template: the common maths functions for TYPE, f32 or f64, in the vocabulary of lanes.h. Each is
// within 4 ULP, gives C's special values, and takes as long for those as for any other.
//
// Coefficients are minimax fits of the result's relative error, by Lawson's algorithm. They were
// rounded to T one at a time, lowest power first, and the rest fitted again after each.
#include <math.h>

#include "backend/kernels/support/types.h"

#ifndef SIMD_MATHS_INC
#define SIMD_MATHS_INC

// These take their context from the `x` in scope.
#define NUMBER(value) lanes_constant(x, (T)(value))
#define PATTERN(bits) lanes_bits(x, (WRAPPING)(bits))

#define FRACTION_BITS (IS_SINGLE ? 23 : 52)
#define EXPONENT_BIAS (IS_SINGLE ? 127 : 1023)
// Adding this rounds to a whole number, which the last bits of the sum then hold.
#define ROUNDER (IS_SINGLE ? 0x1.8p23 : 0x1.8p52)

// The coefficients start at the constant term.
#define POLYNOMIAL(x, ...)                                                                         \
    NAME(lanes_horner)(x, (const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__}) / sizeof(T))

#endif

INLINE Lanes NAME(lanes_horner)(Lanes x, const T *coefficients, int count) {
    Lanes sum = NUMBER(coefficients[count - 1]);
#pragma GCC unroll 32
    for (int k = count - 2; k >= 0; k--) sum = lanes_fma(sum, x, NUMBER(coefficients[k]));
    return sum;
}

// e^x = 2^n e^r, where r = x - n ln 2 by Cody and Waite's reduction.
INLINE Lanes NAME(lanes_exp)(Lanes x) {
    const T far = IS_SINGLE ? 104 : 746; // beyond it, every result is 0 or infinite
    x = lanes_max(NUMBER(-far), lanes_min(NUMBER(far), x));
    Lanes rounder = NUMBER(ROUNDER + 2 * EXPONENT_BIAS);
    Lanes biased = lanes_fma(x, NUMBER(M_LOG2E), rounder), n = lanes_subtract(biased, rounder);
    Lanes r = lanes_fnma(n, NUMBER(M_LN2l - (T)M_LN2), lanes_fnma(n, NUMBER(M_LN2), x));
#if IS_SINGLE
    Lanes y = POLYNOMIAL(r, 1, 0.9999997F, 0.49999148F, 0.16667649F, 0.041898157F, 0.00828962F);
#else
    Lanes y = POLYNOMIAL(r, 1, 1, 0.5000000000000011, 0.16666666666666438, 0.041666666666527186,
                         0.008333333333480271, 0.0013888888944284543, 0.00019841269535115447,
                         2.4801492491499556e-05, 2.7557561780601495e-06, 2.763045036585617e-07,
                         2.5007736387790665e-08);
#endif
    // 2^n may not exist, but its two halves do.
    Lanes half = lanes_shift_right(biased, 1), rest = lanes_subtract_bits(biased, half);
    y = lanes_multiply(y, lanes_shift_left(half, FRACTION_BITS));
    return lanes_multiply(y, lanes_shift_left(rest, FRACTION_BITS));
}
