// Template: the common maths functions for TYPE, f32 or f64, in the vocabulary of lanes.h. Each is
// within 4 ULP and gives C's special values. Only f64 angles above 2^43 are not vectorised.
//
// Coefficients are minimax fits of the result's relative error, by Lawson's algorithm. They were
// rounded to T one at a time, lowest power first, and the rest fitted again after each.
#include <math.h>

#include "backend/cpu/isa.h"

#ifndef SIMD_MATHS_INC
#define SIMD_MATHS_INC

// These take their context from the `x` in scope.
#define NUMBER(value) lanes_constant(x, (T)(value))
#define PATTERN(bits) lanes_bits(x, (WRAPPING)(bits))

#define FRACTION_BITS (IS_SINGLE ? 23 : 52)
#define EXPONENT_BIAS (IS_SINGLE ? 127 : 1023)
#define EXPONENT_FIELD(value) ((WRAPPING)(value) << FRACTION_BITS)
#define SIGN_PLACE (IS_SINGLE ? 31 : 63)
#define SIGN_BIT ((WRAPPING)1 << SIGN_PLACE)
// Adding this rounds to a whole number, which the last bits of the sum then hold.
#define ROUNDER (IS_SINGLE ? 0x1.8p23 : 0x1.8p52)
#define EXPONENT_ROUNDER (ROUNDER + 2 * EXPONENT_BIAS)
// Up to here, rounding finds the multiple of pi that leaves an angle within its polynomial's range.
#define MOST_ANGLE (IS_SINGLE ? 1.06e7F : 0x1p44F)

// The coefficients start at the constant term.
#define POLYNOMIAL(x, ...)                                                                         \
    NAME(lanes_horner)(x, (const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__}) / sizeof(T))

#endif

INLINE Lanes NAME(lanes_horner)(Lanes x, const T *coefficients, int count) {
    Lanes sum = NUMBER(coefficients[count - 1]);
    UNROLLED for (int k = count - 2; k >= 0; k--) sum = lanes_fma(sum, x, NUMBER(coefficients[k]));
    return sum;
}

// 2^n e^x, where `biased` is n + EXPONENT_ROUNDER and |x| is at most ln 2 / 2.
INLINE Lanes NAME(lanes_scaled_exp)(Lanes biased, Lanes x) {
#if IS_SINGLE
    Lanes y = POLYNOMIAL(x, 1, 0.9999997F, 0.49999148F, 0.16667649F, 0.041898157F, 0.00828962F);
#else
    Lanes y = POLYNOMIAL(x, 1, 1, 0.5000000000000011, 0.16666666666666438, 0.041666666666527186,
                         0.008333333333480271, 0.0013888888944284543, 0.00019841269535115447,
                         2.4801492491499556e-05, 2.7557561780601495e-06, 2.763045036585617e-07,
                         2.5007736387790665e-08);
#endif
    // 2^n may not exist, but its two halves do.
    Lanes half = lanes_shift_right(biased, 1), rest = lanes_subtract_bits(biased, half);
    y = lanes_multiply(y, lanes_shift_left(half, FRACTION_BITS));
    return lanes_multiply(y, lanes_shift_left(rest, FRACTION_BITS));
}

// By Cody and Waite's reduction. At the lower limit a factor is 0, which is quicker than underflow.
INLINE Lanes NAME(lanes_exp)(Lanes x) {
    const T far = (T)(2 * EXPONENT_BIAS * M_LN2);
    x = lanes_max(NUMBER(-far), lanes_min(NUMBER(far), x));
    Lanes biased = lanes_fma(x, NUMBER(M_LOG2E), NUMBER(EXPONENT_ROUNDER));
    Lanes n = lanes_subtract(biased, NUMBER(EXPONENT_ROUNDER));
    Lanes r = lanes_fnma(n, NUMBER(M_LN2l - (T)M_LN2), lanes_fnma(n, NUMBER(M_LN2), x));
    return NAME(lanes_scaled_exp)(biased, r);
}

INLINE Lanes NAME(lanes_exp2)(Lanes x) {
    const T far = 2 * EXPONENT_BIAS;
    x = lanes_max(NUMBER(-far), lanes_min(NUMBER(far), x));
    Lanes biased = lanes_add(x, NUMBER(EXPONENT_ROUNDER));
    Lanes fraction = lanes_subtract(x, lanes_subtract(biased, NUMBER(EXPONENT_ROUNDER)));
    return NAME(lanes_scaled_exp)(biased, lanes_multiply(fraction, NUMBER(M_LN2)));
}

// Splits x as 2^e (1 + f), with 1 + f between the square roots of 1/2 and 2, and gives ln(1 + f).
// That is infinite for an infinite x. Where x is not positive, e is what the logarithm must be.
INLINE Lanes NAME(lanes_split_log)(Lanes x, Lanes *e) {
    // One of two powers of 2, by the exponent's top bit, takes x far from both ends of the range.
    const WRAPPING top = EXPONENT_FIELD(EXPONENT_BIAS + 1);
    Lanes scale = lanes_or(lanes_andnot(x, PATTERN(top)), PATTERN(top / 2));
    Lanes scaled = lanes_multiply(x, scale);
    // The sum carries twice from the square root of 2 on, and once below. The complement of its
    // exponent is that of the reciprocal, except that infinity stays infinite.
    const WRAPPING carry = EXPONENT_FIELD(2) - (WRAPPING)((M_SQRT2 - 1) * EXPONENT_FIELD(1));
    Lanes reciprocal = lanes_andnot(lanes_add_bits(scaled, PATTERN(carry)), NUMBER(INFINITY));
    Lanes f = lanes_fms(scaled, reciprocal, NUMBER(1));
    Lanes exponents = lanes_shift_right(lanes_add_bits(reciprocal, scale), FRACTION_BITS);
    Lanes whole = lanes_subtract(NUMBER(EXPONENT_ROUNDER), lanes_or(exponents, NUMBER(ROUNDER)));
    Lanes undefined = lanes_select(lanes_equal(x, NUMBER(0)), NUMBER(-INFINITY), NUMBER(NAN));
    *e = lanes_select(lanes_less(NUMBER(0), x), whole, undefined);
#if IS_SINGLE
    Lanes rest = POLYNOMIAL(f, -0.4999999F, 0.33333948F, -0.25001785F, 0.19962157F, -0.1657003F,
                            0.14916763F, -0.14309868F, 0.087405376F);
    return lanes_fma(lanes_multiply(f, f), rest, f);
#else
    // ln(1 + f) = 2 atanh s = 2 s + s^3 rest, for s = f / (2 + f); and 2 s = f - s f.
    Lanes s = lanes_divide(f, lanes_add(f, NUMBER(2))), square = lanes_multiply(s, s);
    Lanes rest = POLYNOMIAL(square, 0.6666666666666734, 0.3999999999941633, 0.28571428742146526,
                            0.22222198588873196, 0.18183563870881492, 0.1531405471328286,
                            0.14795971474652103);
    return lanes_min(lanes_fma(s, lanes_fms(square, rest, f), f), f); // f, where s is NaN
#endif
}

INLINE Lanes NAME(lanes_log)(Lanes x) {
    Lanes e, y = NAME(lanes_split_log)(x, &e);
    return lanes_fma(e, NUMBER(M_LN2), y);
}

INLINE Lanes NAME(lanes_log2)(Lanes x) {
    Lanes e, y = NAME(lanes_split_log)(x, &e);
    return lanes_fma(y, NUMBER(M_LOG2E), e);
}

// Two parts of log10 2 make this exact at powers of 10. Both are positive, for an infinite e.
INLINE Lanes NAME(lanes_log10)(Lanes x) {
    const T high = IS_SINGLE ? 0x1.344134p-2 : 0x1.34413509f79fep-2;
    Lanes e, y = NAME(lanes_split_log)(x, &e);
    Lanes low = lanes_multiply(e, NUMBER(M_LN2l / M_LN10l - high));
    return lanes_fma(e, NUMBER(high), lanes_fma(y, NUMBER(M_LOG10E), low));
}

// What 1 + x loses to rounding is added to the logarithm, by its derivative.
INLINE Lanes NAME(lanes_log1p)(Lanes x) {
    Lanes one = NUMBER(1), sum = lanes_add(x, one), e, y = NAME(lanes_split_log)(sum, &e);
    Lanes lost = lanes_divide(lanes_subtract(x, lanes_subtract(sum, one)), sum);
    y = lanes_add(y, lanes_min(lost, one)); // NaN only where the result is not finite
    return lanes_or(lanes_fma(e, NUMBER(M_LN2), y), lanes_and(x, PATTERN(SIGN_BIT)));
}

// With 2 |x| = n ln 2 + 2 r, e^2r = above / (above - r), where above = (r coth r + r) / 2 has a
// short series. Then tanh is one quotient, which cannot pass 1.
INLINE Lanes NAME(lanes_tanh)(Lanes x) {
    Lanes sign = lanes_and(x, PATTERN(SIGN_BIT));
    x = lanes_min(NUMBER(IS_SINGLE ? 10 : 20), lanes_xor(x, sign));
    Lanes rounder = NUMBER(ROUNDER + EXPONENT_BIAS);
    Lanes biased = lanes_fma(x, NUMBER(2 * M_LOG2E), rounder);
    Lanes r = lanes_fnma(lanes_subtract(biased, rounder), NUMBER(M_LN2 / 2), x);
#if IS_SINGLE
    Lanes above = POLYNOMIAL(r, 0.5F, 0.5F, 0.16666625F, 0, -0.011066883F);
#else
    Lanes rest = POLYNOMIAL(lanes_multiply(r, r), 0.16666666666666602, -0.01111111111080525,
                            0.0010582010113133183, -0.00010581696870793439, 1.0593545256000192e-05);
    Lanes above = lanes_fma(lanes_fma(rest, r, NUMBER(0.5)), r, NUMBER(0.5));
#endif
    Lanes power = lanes_shift_left(biased, FRACTION_BITS), one = NUMBER(1);
    Lanes numerator = lanes_fma(lanes_subtract(power, one), above, r);
    return lanes_or(lanes_divide(numerator, lanes_fms(lanes_add(power, one), above, r)), sign);
}

// erf |x| = p / (p + q), for a rational fit p / q of erf / erfc. As erf nears 1, the roundings in p
// and q cease to matter.
INLINE Lanes NAME(lanes_erf)(Lanes x) {
    Lanes sign = lanes_and(x, PATTERN(SIGN_BIT));
    x = lanes_min(NUMBER(IS_SINGLE ? 3.92 : 5.92), lanes_xor(x, sign));
#if IS_SINGLE
    Lanes p = POLYNOMIAL(x, -0.47616372F, 0.21003628F, 0.0049456423F, 0.0042077145F, 0.00041612802F,
                         0.001629177F);
    Lanes q = POLYNOMIAL(x, 0.8862269F, -1.4219874F, 0.95769984F, -0.34630942F, 0.07086295F,
                         -0.0077742385F, 0.00035699038F);
#else
    Lanes p = POLYNOMIAL(x, -0.5531603838198205, 0.4036237368006881, -0.16333848034963802,
                         0.10658719896544587, -0.03616345259330544, 0.012478753432271712,
                         -0.001944981494526204, 0.000581808311892733, -0.00010263234875448524,
                         4.002642437126972e-05, 8.459490818159156e-06, -9.256264725643793e-06,
                         5.1156518703769315e-06, -1.5608796133719633e-06, 3.475559898743859e-07,
                         -4.630607007586102e-08, 3.6948001706600966e-09);
    // In powers of x, its terms would cancel.
    Lanes q = POLYNOMIAL(lanes_subtract(x, NUMBER(1)), -0.7427585628047252, 0.45095109898217894,
                         -0.19371535125595507, 0.06521905470919902, -0.02274995048602539,
                         0.009572241574586084, -0.0037972963989361844, 0.0011594698654976373,
                         -0.0002570669039658505, 4.068956785423255e-05, -4.497714309700514e-06,
                         3.3105382931493194e-07, -1.46238430434713e-08, 2.9402113694493605e-10);
    q = lanes_max(lanes_fma(q, x, NUMBER(0.886226925452758)), NUMBER(0));
#endif
    p = lanes_fma(lanes_multiply(x, x), p, x);
    return lanes_or(lanes_divide(p, lanes_add(p, q)), sign);
}

// x - n pi, by Cody and Waite's reduction. Parts of pi that are all positive keep a zero's sign.
INLINE Lanes NAME(lanes_less_pi)(Lanes x, Lanes n) {
    Lanes r = lanes_fnma(n, NUMBER(IS_SINGLE ? 0x1.921fb4p1 : 0x1.921fb54442d18p1), x);
    r = lanes_fnma(n, NUMBER(IS_SINGLE ? 0x1.4442dp-23 : 0x1.1a62633145c06p-53), r);
    return lanes_fnma(n, NUMBER(IS_SINGLE ? 0x1.84698ap-47 : 0x1.c1cd129024e09p-106), r);
}

// Where x is finite, but too large to be reduced to r. An infinite x has made r NaN.
INLINE Mask NAME(lanes_beyond)(Lanes x, Lanes r, T limit) {
    return lanes_less(NUMBER(limit * limit), lanes_fma(x, x, r));
}

// sin(x - n pi), negated where the last bit of `parity` is set. It never passes 1.
INLINE Lanes NAME(lanes_reduced_sin)(Lanes x, Lanes n, Lanes parity, bool is_cosine) {
    Lanes r = lanes_xor(NAME(lanes_less_pi)(x, n), lanes_shift_left(parity, SIGN_PLACE));
#if IS_SINGLE
    r = lanes_patch(NAME(lanes_beyond)(x, r, MOST_ANGLE), x, r,
                    is_cosine ? FAR(cosine) : FAR(sine));
#endif
    Lanes square = lanes_multiply(r, r);
    Lanes cube = lanes_fma(square, r, NUMBER(0)); // adding 0 makes the sine of -0 come out as -0
#if IS_SINGLE
    // The second coefficient is lowered by 1 ULP, which keeps every result within 1.
    Lanes rest = POLYNOMIAL(square, -0.16666666F, 0.008333304F, -0.00019838585F, 2.7445112e-06F,
                            -2.2888972e-08F);
    return lanes_fma(cube, rest, r);
#else
    // The second coefficient is raised by 6 ULP, which makes the cosine of a tiny angle 1.
    Lanes rest =
        POLYNOMIAL(square, -0.16666666666666666, 0.008333333333333212, -0.00019841269841209622,
                   2.7557319210980083e-06, -2.5052106844475377e-08, 1.6058937779798135e-10,
                   -7.64293155758834e-13, 2.7204637849189234e-15);
    Lanes y = lanes_max(NUMBER(-1), lanes_min(NUMBER(1), lanes_fma(cube, rest, r)));
    return lanes_patch(NAME(lanes_beyond)(x, r, MOST_ANGLE), x, y, is_cosine ? cos : sin);
#endif
}

INLINE Lanes NAME(lanes_sin)(Lanes x) {
    Lanes biased = lanes_fma(x, NUMBER(M_1_PI), NUMBER(ROUNDER));
    return NAME(lanes_reduced_sin)(x, lanes_subtract(biased, NUMBER(ROUNDER)), biased, false);
}

// cos x = (-1)^k sin(x - (k - 1/2) pi).
INLINE Lanes NAME(lanes_cos)(Lanes x) {
    Lanes offset = NUMBER(0.5);
    if (IS_SINGLE) offset = lanes_fma(x, NUMBER(M_1_PI - (float)M_1_PI), offset);
    Lanes biased = lanes_add(lanes_fma(x, NUMBER(M_1_PI), offset), NUMBER(ROUNDER));
    Lanes n = lanes_subtract(lanes_subtract(biased, NUMBER(ROUNDER)), NUMBER(0.5));
    return NAME(lanes_reduced_sin)(x, n, biased, true);
}

// With x = k pi / 2 + r, the tangent is r / (r cot r) for an even k, and -(r cot r) / r otherwise.
INLINE Lanes NAME(lanes_tan)(Lanes x) {
    Lanes biased = lanes_fma(x, NUMBER(M_1_PI), NUMBER(ROUNDER / 2));
    Lanes r = NAME(lanes_less_pi)(x, lanes_subtract(biased, NUMBER(ROUNDER / 2)));
#if IS_SINGLE
    Mask beyond = NAME(lanes_beyond)(x, r, MOST_ANGLE / 2);
    r = lanes_patch(beyond, x, r, FAR(tangent));
    biased = lanes_patch(beyond, x, biased, FAR(quadrant));
    Lanes square = lanes_multiply(r, r);
    Lanes g = POLYNOMIAL(square, 1, -0.3333335F, -0.022220306F, -0.0021238523F, -0.00019913346F,
                         -3.060136e-05F);
#else
    Lanes square = lanes_multiply(r, r);
    Lanes g =
        POLYNOMIAL(square, 1, -0.33333333333333465, -0.022222222222139702, -0.0021164021181896532,
                   -0.00021164019264270281, -2.1377913323899896e-05, -2.1639907379028123e-06,
                   -2.2017779718228004e-07, -2.0999435174473433e-08, -3.113364889979834e-09);
#endif
    g = lanes_xor(g, lanes_shift_left(biased, SIGN_PLACE));
    Mask odd = lanes_less(g, NUMBER(0));
    Lanes y = lanes_divide(lanes_select(odd, g, r), lanes_select(odd, r, g));
#if !IS_SINGLE
    y = lanes_patch(NAME(lanes_beyond)(x, r, MOST_ANGLE / 2), x, y, tan);
#endif
    return y;
}
