/**
 * @file
 * Arithmetic on single complex numbers.
 */
#ifndef AF_CPP_COMPLEX_HPP
#define AF_CPP_COMPLEX_HPP

namespace af {

using cfloat = af_cfloat;
using cdouble = af_cdouble;
using half = af_half;

namespace af_detail {

inline std::complex<float> standard(cfloat z) { return {z.real, z.imag}; }
inline std::complex<double> standard(cdouble z) { return {z.real, z.imag}; }
inline std::complex<double> widened(cfloat z) { return {z.real, z.imag}; }
inline cfloat plain(std::complex<float> z) { return {z.real(), z.imag()}; }
inline cdouble plain(std::complex<double> z) { return {z.real(), z.imag()}; }

} // namespace af_detail

// Not templates, because real numbers convert to these types.
#define AF_COMPLEX_OPERATOR(op)                                                                    \
    inline cfloat operator op(const cfloat &a, const cfloat &b) {                                  \
        return af_detail::plain(af_detail::standard(a) op af_detail::standard(b));                 \
    }                                                                                              \
    inline cdouble operator op(const cdouble &a, const cdouble &b) {                               \
        return af_detail::plain(af_detail::standard(a) op af_detail::standard(b));                 \
    }                                                                                              \
    inline cdouble operator op(const cfloat &a, const cdouble &b) {                                \
        return af_detail::plain(af_detail::widened(a) op af_detail::standard(b));                  \
    }                                                                                              \
    inline cdouble operator op(const cdouble &a, const cfloat &b) {                                \
        return af_detail::plain(af_detail::standard(a) op af_detail::widened(b));                  \
    }                                                                                              \
    inline cfloat operator op(const cfloat &a, const double &b) {                                  \
        return af_detail::plain(af_detail::standard(a) op static_cast<float>(b));                  \
    }                                                                                              \
    inline cfloat operator op(const double &a, const cfloat &b) {                                  \
        return af_detail::plain(static_cast<float>(a) op af_detail::standard(b));                  \
    }                                                                                              \
    inline cdouble operator op(const cdouble &a, const double &b) {                                \
        return af_detail::plain(af_detail::standard(a) op b);                                      \
    }                                                                                              \
    inline cdouble operator op(const double &a, const cdouble &b) {                                \
        return af_detail::plain(a op af_detail::standard(b));                                      \
    }
AF_COMPLEX_OPERATOR(+)
AF_COMPLEX_OPERATOR(-)
AF_COMPLEX_OPERATOR(*)
AF_COMPLEX_OPERATOR(/)
#undef AF_COMPLEX_OPERATOR

// In a stream they look as std::complex does.
#define AF_COMPLEX_FUNCTIONS(Complex, Real)                                                        \
    inline Real real(Complex z) { return z.real; }                                                 \
    inline Real imag(Complex z) { return z.imag; }                                                 \
    inline Real abs(const Complex &z) { return std::abs(af_detail::standard(z)); }                 \
    inline Complex conj(const Complex &z) { return {z.real, -z.imag}; }                            \
    inline bool operator==(const Complex &a, const Complex &b) {                                   \
        return a.real == b.real && a.imag == b.imag;                                               \
    }                                                                                              \
    inline bool operator!=(const Complex &a, const Complex &b) { return !(a == b); }               \
    inline std::ostream &operator<<(std::ostream &stream, const Complex &z) {                      \
        return stream << af_detail::standard(z);                                                   \
    }                                                                                              \
    inline std::istream &operator>>(std::istream &stream, Complex &z) {                            \
        std::complex<Real> read;                                                                   \
        if (stream >> read) z = af_detail::plain(read);                                            \
        return stream;                                                                             \
    }
AF_COMPLEX_FUNCTIONS(cfloat, float)
AF_COMPLEX_FUNCTIONS(cdouble, double)
#undef AF_COMPLEX_FUNCTIONS

} // namespace af

#endif
