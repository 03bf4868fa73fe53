/**
 * @file
 * Numbers of any of C++'s types, and the element type that each takes beside an array.
 */
#ifndef AF_CPP_NUMBER_HPP
#define AF_CPP_NUMBER_HPP

namespace af {
namespace af_detail {

template <bool condition> using only_if = typename std::enable_if<condition, int>::type;

inline bool is_complex(dtype type) { return type == c32 || type == c64; }

// In a namespace of its own, so that argument-dependent lookup finds nothing of `af_detail`.
namespace numbers {

class number {
  public:
    template <typename T, only_if<std::is_integral<T>::value> = 0>
    number(T value)
        : type_(integer_type<T>()), real_(static_cast<double>(value)),
          bits_(static_cast<unsigned long long>(value)) {}
    template <typename T, only_if<std::is_enum<T>::value && std::is_convertible<T, int>::value> = 0>
    number(T value) : number(+value) {}
    // Floating-point types, and classes that stand for them.
    template <typename T, only_if<!std::is_integral<T>::value && !std::is_enum<T>::value &&
                                  std::is_convertible<const T &, double>::value> = 0>
    number(const T &value) : type_(f64), real_(static_cast<double>(value)) {}
    number(cfloat value) : type_(c64), real_(value.real), imag_(value.imag) {}
    number(cdouble value) : type_(c64), real_(value.real), imag_(value.imag) {}
    template <typename T>
    number(const std::complex<T> &value) : number(cdouble(value.real(), value.imag())) {}
    number(half value) : type_(f64), real_(decoded(value.data_)) {}

    // A number never widens a floating-point array, and makes an integer array single precision at
    // most. A char is b8, which holds only 0 and 1, so it takes the array's type.
    dtype type_beside(dtype other) const {
        if (type_ == c64) return other == f64 || other == c64 ? c64 : c32;
        if (type_ == b8 || other == f32 || other == f64 || is_complex(other)) return other;
        return type_ != f64 ? type_ : other == f16 ? f16 : f32;
    }

    // A new constant array. An integer wraps into a narrower type, as in C++.
    af_array fill(unsigned rank, const dim4 &dims, dtype type) const {
        const bool whole = type_ != f64 && type_ != c64;
        af_array out = nullptr;
        if (is_complex(type))
            check(af_constant_complex(&out, real_, imag_, rank, dims.get(), type));
        else if (whole && type == s64)
            check(af_constant_long(&out, static_cast<long long>(bits_), rank, dims.get()));
        else if (whole && type == u64) check(af_constant_ulong(&out, bits_, rank, dims.get()));
        else check(af_constant(&out, whole ? wrapped(type) : real_, rank, dims.get(), type));
        return out;
    }

  private:
    template <typename T> static constexpr dtype integer_type() {
        return std::is_same<T, bool>::value || std::is_same<T, char>::value ? b8
               : std::is_signed<T>::value                                   ? (sizeof(T) == 1   ? s8
                                                                               : sizeof(T) == 2 ? s16
                                                                               : sizeof(T) == 4 ? s32
                                                                                                : s64)
                                                                            : (sizeof(T) == 1   ? u8
                                                                               : sizeof(T) == 2 ? u16
                                                                               : sizeof(T) == 4 ? u32
                                                                                                : u64);
    }

    static double decoded(unsigned bits) {
        const int exponent = bits >> 10 & 31, fraction = bits & 1023;
        const double size = exponent == 31 ? (fraction ? NaN : Inf)
                            : exponent     ? std::ldexp(1024 + fraction, exponent - 25)
                                           : std::ldexp(fraction, -24);
        return bits >> 15 ? -size : size;
    }

    double wrapped(dtype type) const {
        return type == s8    ? static_cast<signed char>(bits_)
               : type == u8  ? static_cast<unsigned char>(bits_)
               : type == s16 ? static_cast<short>(bits_)
               : type == u16 ? static_cast<unsigned short>(bits_)
               : type == s32 ? static_cast<int>(bits_)
               : type == u32 ? static_cast<unsigned>(bits_)
                             : real_;
    }

    dtype type_; // f64 for any real type, and c64 for any complex one
    double real_, imag_ = 0;
    unsigned long long bits_ = 0;
};

} // namespace numbers

using numbers::number;

template <typename T> using if_number = only_if<std::is_convertible<const T &, number>::value>;

} // namespace af_detail
} // namespace af

#endif
