/**
 * @file
 * The element type that goes with each of C++'s types.
 */
#include <af/cxx.h>

#ifndef AF_TRAITS_HPP
#define AF_TRAITS_HPP

namespace af {

/**
 * `af_type` is the element type that holds a T, `ctype` the type of constant() when none is given,
 * and `base_type` the type of one part. A program may add types of its own.
 */
template <typename T> struct dtype_traits;

#define AF_TRAITS(T, element, constant, Part, name)                                                \
    template <> struct dtype_traits<T> {                                                           \
        enum { af_type = element, ctype = constant };                                              \
        using base_type = Part;                                                                    \
        static const char *getName() { return name; }                                              \
    };
AF_TRAITS(char, b8, f32, char, "char")
AF_TRAITS(signed char, s8, f32, signed char, "schar")
AF_TRAITS(unsigned char, u8, f32, unsigned char, "uchar")
AF_TRAITS(short, s16, s16, short, "short")
AF_TRAITS(unsigned short, u16, u16, unsigned short, "ushort")
AF_TRAITS(int, s32, f32, int, "int")
AF_TRAITS(unsigned, u32, f32, unsigned, "uint")
AF_TRAITS(long long, s64, s64, long long, "long")
AF_TRAITS(unsigned long long, u64, u64, unsigned long long, "ulong")
AF_TRAITS(half, f16, f16, half, "half")
AF_TRAITS(float, f32, f32, float, "float")
AF_TRAITS(double, f64, f32, double, "double")
AF_TRAITS(cfloat, c32, c32, float, "std::complex<float>")
AF_TRAITS(cdouble, c64, c64, double, "std::complex<double>")
AF_TRAITS(std::complex<float>, c32, c32, float, "std::complex<float>")
AF_TRAITS(std::complex<double>, c64, c64, double, "std::complex<double>")
#undef AF_TRAITS

namespace af_detail {

template <typename T> constexpr dtype type_of() {
    return static_cast<dtype>(dtype_traits<T>::af_type);
}
template <typename T> constexpr dtype constant_type_of() {
    return static_cast<dtype>(dtype_traits<T>::ctype);
}

} // namespace af_detail
} // namespace af

#endif
