// Template: what each element-wise instruction computes for TYPE, on every backend.
//
// A line gives the operation, its result type, and its value from the operands a, b and c. It
// defines a function such as ADD_f32, unless the includer has its own use for OPERATION. b8 is
// computed as u8, f16 as f32, and complex functions from real ones: see ops/core/elementwise.c.
#include "backend/kernels/support/half.h"
#include "backend/kernels/support/types.h"

#ifndef KERNELS_OPERATIONS_H
#define KERNELS_OPERATIONS_H

#define DEFINE_OPERATION(name, R, B, C, value)                                                     \
    INLINE R NAME(name)(T a SECOND_##B THIRD_##C) { return value; }
#define SECOND_0
#define SECOND_1 , T b
#define THIRD_0
#define THIRD_1 , uint8_t c
#define OPERATION DEFINE_OPERATION
#define UNARY(name, R, value) OPERATION(name, R, 0, 0, value)
#define BINARY(name, R, value) OPERATION(name, R, 1, 0, value)

// Truncates, saturates, and gives 0 for NaN. As a T, the greatest value may round up by one.
#define SATURATE(to)                                                                               \
    (a >= (T)TRAIT(PICK_GREATEST, to) ? (ELEMENT_OF(to))TRAIT(PICK_GREATEST, to)                   \
     : a > (T)TRAIT(PICK_LEAST, to)   ? (ELEMENT_OF(to))a                                          \
     : a == a                         ? (ELEMENT_OF(to))TRAIT(PICK_LEAST, to)                      \
                                      : (ELEMENT_OF(to))0)

// Of integers. A processor has vectors only for dividing floats, and doubles are exact for 32 bits.
#ifdef DEVICE_CODE
#define QUOTIENT (a / b)
#else
#define QUOTIENT (sizeof(T) <= 4 ? (T)((double)a / (double)b) : a / b)
#endif

#endif

#ifndef OPERATIONS_LIST_ONLY

#undef GREATEST_SCALE
#if IS_FLOAT || IS_COMPLEX
// The greatest power of two whose reciprocal is normal.
#if IS_SINGLE
#define GREATEST_SCALE 0x1p126F
#else
#define GREATEST_SCALE 0x1p1022
#endif

// The normal power of two that takes `a` into [1, 2), or as near as one can.
INLINE PART NAME(unit_scale)(PART a) {
    union {
        PART value;
        WRAPPING bits;
    } size, infinity;
    infinity.value = GREATEST;
    a = MATH(fabs)(a);
    a = a < GREATEST_SCALE ? a : GREATEST_SCALE;
    size.value = a > 1 / GREATEST_SCALE ? a : 1 / GREATEST_SCALE;
    size.bits = (infinity.bits & infinity.bits << 1) - (size.bits & infinity.bits);
    return size.value;
}
#endif

#if IS_COMPLEX
// Smith's method, on operands that are scaled alike away from both ends of the range. Terms whose
// ratio vanishes are left out, which keeps infinities from becoming NaN.
INLINE T NAME(complex_quotient)(T a, T b) {
    bool wide = MATH(fabs)(b.real) >= MATH(fabs)(b.imag);
    PART large = wide ? b.real : b.imag, small = wide ? b.imag : b.real;
    PART first = wide ? a.real : a.imag, second = wide ? a.imag : a.real;
    PART most = MATH(fabs)(first) > MATH(fabs)(second) ? MATH(fabs)(first) : MATH(fabs)(second);
    most = MATH(fabs)(large) > most ? MATH(fabs)(large) : most;
    PART factor = NAME(unit_scale)(most), least = most < GREATEST_SCALE ? 1 : (PART)0.5F;
    factor = factor > least ? factor : least;
    PART ratio = small / large;
    bool vanishes = (small == 0) | (ratio == 0) | (MATH(fabs)(large) == GREATEST);
    first *= factor, second *= factor;
    PART scale = large * factor + (vanishes ? 0 : small * factor * ratio);
    PART imag = (second - (vanishes ? 0 : first * ratio)) / scale;
    return MAKE_COMPLEX((first + (vanishes ? 0 : second * ratio)) / scale, wide ? imag : -imag);
}
#endif

#if IS_FLOAT
// Maths libraries miss even 2! by a rounding. The product is exact for each factorial that T holds.
INLINE T NAME(gamma_function)(T a) {
    if (!(a >= 1 && a <= (IS_SINGLE ? 14 : 23) && a == (T)(int)a)) return MATH(tgamma)(a);
    T product = 1;
    for (int i = 2; i < (int)a; i++) product *= (T)i;
    return product;
}
#endif

#if IS_INTEGER
// A negative exponent gives the reciprocal, truncated.
INLINE T NAME(integer_power)(T base, T exponent) {
#if IS_SIGNED
    if (exponent < 0) return (T)(base == 1 || base == -1 ? (exponent & 1 ? base : 1) : 0);
#endif
    WRAPPING result = 1, square = (WRAPPING)base;
    for (WRAPPING rest = (WRAPPING)exponent; rest; rest >>= 1, square *= square) {
        if (rest & 1) result *= square;
    }
    return (T)result;
}
#endif

#endif

// clang-format off
// NOLINTBEGIN(misc-redundant-expression, bugprone-signed-char-misuse, cert-str34-c)
OPERATION(SELECT, T, 1, 1, c ? a : b)

#if IS_HALF
UNARY(TO_F32, float, half_to_float(a))
#endif

#if IS_FLOAT || IS_INTEGER
BINARY(EQUAL, uint8_t, a == b)
BINARY(UNEQUAL, uint8_t, a != b)
BINARY(LESS, uint8_t, a < b)
BINARY(LESS_EQUAL, uint8_t, a <= b)
UNARY(TO_F32, float, a)
#if HAS_DOUBLE
UNARY(TO_F64, double, a)
#endif
#endif

#if IS_INTEGER
BINARY(ADD, T, (WRAPPING)a + (WRAPPING)b)
BINARY(SUBTRACT, T, (WRAPPING)a - (WRAPPING)b)
BINARY(MULTIPLY, T, (WRAPPING)a * (WRAPPING)b)
BINARY(POWER, T, NAME(integer_power)(a, b))
BINARY(LESSER, T, b < a ? b : a)
BINARY(GREATER, T, b > a ? b : a)
BINARY(AND, uint8_t, (a != 0) & (b != 0))
BINARY(OR, uint8_t, (a | b) != 0)
BINARY(BIT_AND, T, a & b)
BINARY(BIT_OR, T, a | b)
BINARY(BIT_XOR, T, a ^ b)
UNARY(BIT_NOT, T, ~a)
BINARY(SHIFT_LEFT, T, (WRAPPING)b < 8 * sizeof(T) ? (WRAPPING)a << b : 0)
UNARY(TO_S8, int8_t, a)
UNARY(TO_U8, uint8_t, a)
UNARY(TO_S16, int16_t, a)
UNARY(TO_U16, uint16_t, a)
UNARY(TO_S32, int32_t, a)
UNARY(TO_U32, uint32_t, a)
UNARY(TO_S64, int64_t, a)
UNARY(TO_U64, uint64_t, a)
#endif

#if IS_UNSIGNED
BINARY(DIVIDE, T, b ? QUOTIENT : 0)
BINARY(MODULO, T, b ? a - QUOTIENT * b : 0)
BINARY(SHIFT_RIGHT, T, b < 8 * sizeof(T) ? a >> b : 0)
#endif

#if IS_SIGNED
BINARY(DIVIDE, T, b && b != -1 ? QUOTIENT : (T)((WRAPPING)a * (WRAPPING)b))
BINARY(MODULO, T, b && b != -1 ? a - QUOTIENT * b : 0)
BINARY(SHIFT_RIGHT, T, a >> ((WRAPPING)b < 8 * sizeof(T) ? (int)b : 8 * (int)sizeof(T) - 1))
#endif

#if IS_FLOAT
BINARY(ADD, T, a + b)
BINARY(SUBTRACT, T, a - b)
BINARY(MULTIPLY, T, a * b)
BINARY(DIVIDE, T, a / b)
BINARY(MODULO, T, MATH(fmod)(a, b))
BINARY(REMAINDER, T, MATH(remainder)(a, b))
BINARY(POWER, T, MATH(pow)(a, b))
BINARY(LESSER, T, ((b < a) | (a != a)) ? b : a)
BINARY(GREATER, T, ((b > a) | (a != a)) ? b : a)
BINARY(COPY_SIGN, T, MATH(copysign)(a, b))
BINARY(HYPOT, T, MATH(hypot)(a, b))
BINARY(ATAN2, T, MATH(atan2)(a, b))
UNARY(ABS, T, MATH(fabs)(a))
UNARY(FLOOR, T, MATH(floor)(a))
UNARY(CEIL, T, MATH(ceil)(a))
UNARY(TRUNC, T, MATH(trunc)(a))
UNARY(IS_NAN, uint8_t, a != a)
UNARY(IS_INFINITE, uint8_t, MATH(fabs)(a) == GREATEST)
UNARY(UNIT_SCALE, T, NAME(unit_scale)(a))
UNARY(SQRT, T, MATH(sqrt)(a))
UNARY(CBRT, T, MATH(cbrt)(a))
UNARY(EXP, T, MATH(exp)(a))
UNARY(EXP2, T, MATH(exp2)(a))
UNARY(EXPM1, T, MATH(expm1)(a))
UNARY(LOG, T, MATH(log)(a))
UNARY(LOG2, T, MATH(log2)(a))
UNARY(LOG10, T, MATH(log10)(a))
UNARY(LOG1P, T, MATH(log1p)(a))
UNARY(SIN, T, MATH(sin)(a))
UNARY(COS, T, MATH(cos)(a))
UNARY(TAN, T, MATH(tan)(a))
UNARY(ASIN, T, MATH(asin)(a))
UNARY(ACOS, T, MATH(acos)(a))
UNARY(ATAN, T, MATH(atan)(a))
UNARY(SINH, T, MATH(sinh)(a))
UNARY(COSH, T, MATH(cosh)(a))
UNARY(TANH, T, MATH(tanh)(a))
UNARY(ASINH, T, MATH(asinh)(a))
UNARY(ACOSH, T, MATH(acosh)(a))
UNARY(ATANH, T, MATH(atanh)(a))
UNARY(ERF, T, MATH(erf)(a))
UNARY(ERFC, T, MATH(erfc)(a))
UNARY(TGAMMA, T, NAME(gamma_function)(a))
UNARY(LGAMMA, T, MATH(log_gamma)(a))
UNARY(TO_S8, int8_t, SATURATE(s8))
UNARY(TO_U8, uint8_t, SATURATE(u8))
UNARY(TO_S16, int16_t, SATURATE(s16))
UNARY(TO_U16, uint16_t, SATURATE(u16))
UNARY(TO_S32, int32_t, SATURATE(s32))
UNARY(TO_U32, uint32_t, SATURATE(u32))
UNARY(TO_S64, int64_t, SATURATE(s64))
UNARY(TO_U64, uint64_t, SATURATE(u64))
// Adding just under a half and truncating rounds halves away from zero, and vectorises.
#if IS_SINGLE
UNARY(ROUND, T, MATH(trunc)(a + MATH(copysign)(0x1.fffffep-2F, a)))
UNARY(TO_F16, uint16_t, half_from_float(a))
BINARY(COMPLEX, af_cfloat, make_c32(a, b))
#else
UNARY(ROUND, T, MATH(trunc)(a + MATH(copysign)(0x1.fffffffffffffp-2, a)))
UNARY(ROUND_TO_ODD, T, round_to_odd(a))
BINARY(COMPLEX, af_cdouble, make_c64(a, b))
#endif
#endif

#if IS_COMPLEX
BINARY(ADD, T, MAKE_COMPLEX(a.real + b.real, a.imag + b.imag))
BINARY(SUBTRACT, T, MAKE_COMPLEX(a.real - b.real, a.imag - b.imag))
// Written as a difference, GCC 12 would fuse this whatever -ffp-contract says.
BINARY(MULTIPLY, T, MAKE_COMPLEX(a.real * b.real + -a.imag * b.imag,
                                 a.real * b.imag + a.imag * b.real))
BINARY(DIVIDE, T, NAME(complex_quotient)(a, b))
BINARY(EQUAL, uint8_t, (a.real == b.real) & (a.imag == b.imag))
BINARY(UNEQUAL, uint8_t, (a.real != b.real) | (a.imag != b.imag))
UNARY(REAL, PART, a.real)
UNARY(IMAGINARY, PART, a.imag)
UNARY(CONJUGATE, T, MAKE_COMPLEX(a.real, -a.imag))
#endif
// NOLINTEND(misc-redundant-expression, bugprone-signed-char-misuse, cert-str34-c)
// clang-format on
