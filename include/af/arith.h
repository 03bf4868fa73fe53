/**
 * @file
 * Element-wise functions.
 *
 * Results are pending until they are needed, and chains of them run as one pass. Operands are
 * converted to their common type, and a dimension of 1 is broadcast along the other operand,
 * whatever `batch` says; other differences in shape are AF_ERR_SIZE.
 */
#include <af/cxx.h>

#ifndef AF_ARITH_H
#define AF_ARITH_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Magnitude. Complex input gives its real type; integers give f32. */
AFAPI af_err af_abs(af_array *out, af_array in);

/** Inverse cosine. Real or complex; integers give f32. */
AFAPI af_err af_acos(af_array *out, af_array in);

/** Inverse hyperbolic cosine. Real or complex; integers give f32. */
AFAPI af_err af_acosh(af_array *out, af_array in);

/** `lhs + rhs`. Integers wrap. */
AFAPI af_err af_add(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Logical and, as b8. */
AFAPI af_err af_and(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Phase in radians of complex input; zeros of the input's type otherwise. */
AFAPI af_err af_arg(af_array *out, af_array in);

/** Inverse sine. Real or complex; integers give f32. */
AFAPI af_err af_asin(af_array *out, af_array in);

/** Inverse hyperbolic sine. Real or complex; integers give f32. */
AFAPI af_err af_asinh(af_array *out, af_array in);

/** Inverse tangent. Real or complex; integers give f32. */
AFAPI af_err af_atan(af_array *out, af_array in);

/** The angle of the point (`rhs`, `lhs`). Real only; integers give f32. */
AFAPI af_err af_atan2(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Inverse hyperbolic tangent. Real or complex; integers give f32. */
AFAPI af_err af_atanh(af_array *out, af_array in);

/** Bitwise and of integers or b8. */
AFAPI af_err af_bitand(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Inverts every bit of an integer; negates a b8. */
AFAPI af_err af_bitnot(af_array *out, af_array in);

/** Bitwise or of integers or b8. */
AFAPI af_err af_bitor(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Shifts left. A count that is negative or not below the width gives 0. */
AFAPI af_err af_bitshiftl(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * Shifts right, keeping the sign. A count that is negative or not below the width shifts all out.
 */
AFAPI af_err af_bitshiftr(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Bitwise exclusive or of integers or b8. */
AFAPI af_err af_bitxor(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * Converts to `type`. Floating-point to integer truncates and saturates, and NaN gives 0. Complex
 * to real is AF_ERR_TYPE.
 */
AFAPI af_err af_cast(af_array *out, af_array in, af_dtype type);

/** Cube root. Real only; integers give f32. */
AFAPI af_err af_cbrt(af_array *out, af_array in);

/** Rounds up. Real only; integers give f32. */
AFAPI af_err af_ceil(af_array *out, af_array in);

/** Limits `in` to the range from `lo` to `hi`. */
AFAPI af_err af_clamp(af_array *out, af_array in, af_array lo, af_array hi, bool batch);

/** Complex conjugate; real input is returned as it is. */
AFAPI af_err af_conjg(af_array *out, af_array in);

/** Cosine. Real or complex; integers give f32. */
AFAPI af_err af_cos(af_array *out, af_array in);

/** Hyperbolic cosine. Real or complex; integers give f32. */
AFAPI af_err af_cosh(af_array *out, af_array in);

/** Gives real input a zero imaginary part: f64 becomes c64, other real types c32. */
AFAPI af_err af_cplx(af_array *out, af_array in);

/** Joins two real arrays: c64 if either is f64, else c32. */
AFAPI af_err af_cplx2(af_array *out, af_array real, af_array imag, bool batch);

/** `lhs / rhs`. Integers round towards zero, and give 0 where `rhs` is 0. */
AFAPI af_err af_div(af_array *out, af_array lhs, af_array rhs, bool batch);

/** `lhs == rhs` as b8. */
AFAPI af_err af_eq(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Error function. Real only; integers give f32. */
AFAPI af_err af_erf(af_array *out, af_array in);

/** 1 - erf(in), accurate for large values. Real only; integers give f32. */
AFAPI af_err af_erfc(af_array *out, af_array in);

/** e to the power `in`. Real or complex; integers give f32. */
AFAPI af_err af_exp(af_array *out, af_array in);

/** exp(in) - 1, accurate near 0. Real only; integers give f32. */
AFAPI af_err af_expm1(af_array *out, af_array in);

/** tgamma(in + 1). Real only; integers give f32. */
AFAPI af_err af_factorial(af_array *out, af_array in);

/** Rounds down. Real only; integers give f32. */
AFAPI af_err af_floor(af_array *out, af_array in);

/** `lhs >= rhs` as b8. Complex numbers compare by magnitude. */
AFAPI af_err af_ge(af_array *out, af_array lhs, af_array rhs, bool batch);

/** `lhs > rhs` as b8. Complex numbers compare by magnitude. */
AFAPI af_err af_gt(af_array *out, af_array lhs, af_array rhs, bool batch);

/** The length of (`lhs`, `rhs`), without overflow on the way. Real only; integers give f32. */
AFAPI af_err af_hypot(af_array *out, af_array lhs, af_array rhs, bool batch);

/** The imaginary part; zeros for real input. */
AFAPI af_err af_imag(af_array *out, af_array in);

/** Whether each element, or either of its parts, is infinite, as b8. */
AFAPI af_err af_isinf(af_array *out, af_array in);

/** Whether each element, or either of its parts, is NaN, as b8. */
AFAPI af_err af_isnan(af_array *out, af_array in);

/** Whether each element is zero, as b8. */
AFAPI af_err af_iszero(af_array *out, af_array in);

/** `lhs <= rhs` as b8. Complex numbers compare by magnitude. */
AFAPI af_err af_le(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Logarithm of the magnitude of the gamma function. Real only; integers give f32. */
AFAPI af_err af_lgamma(af_array *out, af_array in);

/** Natural logarithm. Real or complex; integers give f32. */
AFAPI af_err af_log(af_array *out, af_array in);

/** Logarithm to base 10. Real only; integers give f32. */
AFAPI af_err af_log10(af_array *out, af_array in);

/** log(1 + in), accurate near 0. Real only; integers give f32. */
AFAPI af_err af_log1p(af_array *out, af_array in);

/** Logarithm to base 2. Real only; integers give f32. */
AFAPI af_err af_log2(af_array *out, af_array in);

/** `lhs < rhs` as b8. Complex numbers compare by magnitude. */
AFAPI af_err af_lt(af_array *out, af_array lhs, af_array rhs, bool batch);

/** The greater of each pair. NaN loses to a number; complex numbers compare by magnitude. */
AFAPI af_err af_maxof(af_array *out, af_array lhs, af_array rhs, bool batch);

/** The lesser of each pair. NaN loses to a number; complex numbers compare by magnitude. */
AFAPI af_err af_minof(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * The remainder of truncated division, with the sign of `lhs`. Integers give 0 where `rhs` is 0.
 */
AFAPI af_err af_mod(af_array *out, af_array lhs, af_array rhs, bool batch);

/** `lhs * rhs`. Integers wrap. */
AFAPI af_err af_mul(af_array *out, af_array lhs, af_array rhs, bool batch);

/** `lhs != rhs` as b8. */
AFAPI af_err af_neq(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Logical negation, as b8. */
AFAPI af_err af_not(af_array *out, af_array in);

/** Logical or, as b8. */
AFAPI af_err af_or(af_array *out, af_array lhs, af_array rhs, bool batch);

/** `lhs` to the power `rhs`, exact for integers until they wrap. */
AFAPI af_err af_pow(af_array *out, af_array lhs, af_array rhs, bool batch);

/** 2 to the power `in`. Integers give f32. */
AFAPI af_err af_pow2(af_array *out, af_array in);

/** The real part; real input is returned as it is. */
AFAPI af_err af_real(af_array *out, af_array in);

/** IEEE remainder for floating-point types; af_mod() for integers. */
AFAPI af_err af_rem(af_array *out, af_array lhs, af_array rhs, bool batch);

/** The `lhs`-th root of `rhs`. */
AFAPI af_err af_root(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Rounds to the nearest whole number, halves away from zero. Real only; integers give f32. */
AFAPI af_err af_round(af_array *out, af_array in);

/** 1 / sqrt(in). Real only; integers give f32. */
AFAPI af_err af_rsqrt(af_array *out, af_array in);

/** 1 / (1 + exp(-in)). Real only; integers give f32. */
AFAPI af_err af_sigmoid(af_array *out, af_array in);

/** 1 where `in` is negative, else 0. Real only; integers give f32. */
AFAPI af_err af_sign(af_array *out, af_array in);

/** Sine. Real or complex; integers give f32. */
AFAPI af_err af_sin(af_array *out, af_array in);

/** Hyperbolic sine. Real or complex; integers give f32. */
AFAPI af_err af_sinh(af_array *out, af_array in);

/** Square root. Real or complex; integers give f32. */
AFAPI af_err af_sqrt(af_array *out, af_array in);

/** `lhs - rhs`. Integers wrap. */
AFAPI af_err af_sub(af_array *out, af_array lhs, af_array rhs, bool batch);

/** Tangent. Real or complex; integers give f32. */
AFAPI af_err af_tan(af_array *out, af_array in);

/** Hyperbolic tangent. Real or complex; integers give f32. */
AFAPI af_err af_tanh(af_array *out, af_array in);

/** Gamma function. Real only; integers give f32. */
AFAPI af_err af_tgamma(af_array *out, af_array in);

/** Rounds towards zero. Real only; integers give f32. */
AFAPI af_err af_trunc(af_array *out, af_array in);

#ifdef __cplusplus
}
#endif

#endif
