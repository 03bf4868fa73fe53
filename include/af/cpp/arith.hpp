/**
 * @file
 * Element-wise functions. See af/arith.h.
 */
#ifndef AF_CPP_ARITH_HPP
#define AF_CPP_ARITH_HPP

namespace af {

#define AF_UNARY(name, function)                                                                   \
    inline array name(const array &in) { return af_detail::make(function, in); }
AF_UNARY(abs, af_abs)
AF_UNARY(acos, af_acos)
AF_UNARY(acosh, af_acosh)
AF_UNARY(arg, af_arg)
AF_UNARY(asin, af_asin)
AF_UNARY(asinh, af_asinh)
AF_UNARY(atan, af_atan)
AF_UNARY(atanh, af_atanh)
AF_UNARY(cbrt, af_cbrt)
AF_UNARY(ceil, af_ceil)
AF_UNARY(complex, af_cplx)
AF_UNARY(conjg, af_conjg)
AF_UNARY(cos, af_cos)
AF_UNARY(cosh, af_cosh)
AF_UNARY(erf, af_erf)
AF_UNARY(erfc, af_erfc)
AF_UNARY(exp, af_exp)
AF_UNARY(expm1, af_expm1)
AF_UNARY(factorial, af_factorial)
AF_UNARY(floor, af_floor)
AF_UNARY(imag, af_imag)
AF_UNARY(isInf, af_isinf)
AF_UNARY(isNaN, af_isnan)
AF_UNARY(iszero, af_iszero)
AF_UNARY(lgamma, af_lgamma)
AF_UNARY(log, af_log)
AF_UNARY(log10, af_log10)
AF_UNARY(log1p, af_log1p)
AF_UNARY(log2, af_log2)
AF_UNARY(pow2, af_pow2)
AF_UNARY(real, af_real)
AF_UNARY(round, af_round)
AF_UNARY(rsqrt, af_rsqrt)
AF_UNARY(sigmoid, af_sigmoid)
AF_UNARY(sign, af_sign)
AF_UNARY(sin, af_sin)
AF_UNARY(sinh, af_sinh)
AF_UNARY(sqrt, af_sqrt)
AF_UNARY(tan, af_tan)
AF_UNARY(tanh, af_tanh)
AF_UNARY(tgamma, af_tgamma)
AF_UNARY(trunc, af_trunc)
#undef AF_UNARY

namespace af_detail {

// Unlike in an operator, a number here takes the array's own type, or that of its parts.
inline array like(double value, const array &other) {
    const dtype type = other.type();
    return af_detail::filled(value, other.dims(), type == c32 ? f32 : type == c64 ? f64 : type);
}

} // namespace af_detail

#define AF_BINARY(name, function)                                                                  \
    inline array name(const array &lhs, const array &rhs) {                                        \
        return af_detail::combine(function, lhs, rhs);                                             \
    }                                                                                              \
    inline array name(const array &lhs, double rhs) {                                              \
        return name(lhs, af_detail::like(rhs, lhs));                                               \
    }                                                                                              \
    inline array name(double lhs, const array &rhs) { return name(af_detail::like(lhs, rhs), rhs); }
AF_BINARY(atan2, af_atan2)
AF_BINARY(complex, af_cplx2)
AF_BINARY(hypot, af_hypot)
AF_BINARY(max, af_maxof)
AF_BINARY(min, af_minof)
AF_BINARY(mod, af_mod)
AF_BINARY(pow, af_pow)
AF_BINARY(rem, af_rem)
AF_BINARY(root, af_root)
#undef AF_BINARY

inline array clamp(const array &in, const array &lo, const array &hi) {
    return af_detail::make(af_clamp, in, lo, hi, true);
}
inline array clamp(const array &in, const array &lo, double hi) {
    return clamp(in, lo, af_detail::like(hi, lo));
}
inline array clamp(const array &in, double lo, const array &hi) {
    return clamp(in, af_detail::like(lo, hi), hi);
}
inline array clamp(const array &in, double lo, double hi) {
    return clamp(in, af_detail::like(lo, in), af_detail::like(hi, in));
}

} // namespace af

#endif
