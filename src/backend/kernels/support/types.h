// Typed templates. A template is a file that is included once for each type, with TYPE defined as
// the type's af_dtype name. The macros here follow TYPE as it changes.
#ifndef KERNELS_TYPES_H
#define KERNELS_TYPES_H

#include "backend/kernels/support/prelude.h"

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// name_f32, name_u8 and so on.
#define NAME(name) JOIN(name##_, TYPE)

// clang-format off
//                 element     part     unsigned  class least             greatest
#define TRAITS_f32 (float,      float,    uint32_t, 1, -INFINITY,         INFINITY)
#define TRAITS_f64 (double,     double,   uint64_t, 1, -INFINITY,         INFINITY)
#define TRAITS_c32 (af_cfloat,  float,    uint32_t, 2, -INFINITY,         INFINITY)
#define TRAITS_c64 (af_cdouble, double,   uint64_t, 2, -INFINITY,         INFINITY)
#define TRAITS_s8  (int8_t,     int8_t,   uint32_t, 3, -128,              127)
#define TRAITS_s16 (int16_t,    int16_t,  uint32_t, 3, -32768,            32767)
#define TRAITS_s32 (int32_t,    int32_t,  uint32_t, 3, -2147483647 - 1,   2147483647)
#define TRAITS_s64 (int64_t,    int64_t,  uint64_t, 3, -MOST_S64 - 1,     MOST_S64)
#define TRAITS_u8  (uint8_t,    uint8_t,  uint32_t, 4, 0,                 255)
#define TRAITS_u16 (uint16_t,   uint16_t, uint32_t, 4, 0,                 65535)
#define TRAITS_u32 (uint32_t,   uint32_t, uint32_t, 4, 0,                 4294967295U)
#define TRAITS_u64 (uint64_t,   uint64_t, uint64_t, 4, 0,                 ~(uint64_t)0)
#define TRAITS_f16 (uint16_t,   uint16_t, uint32_t, 5, 0,                 0)
// clang-format on
#define MOST_S64 ((int64_t)(~(uint64_t)0 >> 1))

#define PICK_ELEMENT(element, part, wrapping, class, least, greatest) element
#define PICK_PART(element, part, wrapping, class, least, greatest) part
#define PICK_WRAPPING(element, part, wrapping, class, least, greatest) wrapping
#define PICK_CLASS(element, part, wrapping, class, least, greatest) class
#define PICK_LEAST(element, part, wrapping, class, least, greatest) (least)
#define PICK_GREATEST(element, part, wrapping, class, least, greatest) (greatest)
#define APPLY(macro, arguments) macro arguments
#define TRAIT(pick, type) APPLY(pick, JOIN(TRAITS_, type))

#define ELEMENT_OF(type) TRAIT(PICK_ELEMENT, type)
#define T ELEMENT_OF(TYPE)
#define PART TRAIT(PICK_PART, TYPE)         // a complex type's real type; otherwise T
#define WRAPPING TRAIT(PICK_WRAPPING, TYPE) // integer arithmetic in this type cannot overflow
#define LEAST ((PART)TRAIT(PICK_LEAST, TYPE))
#define GREATEST ((PART)TRAIT(PICK_GREATEST, TYPE))

// For #if. f16 is only stored, as bits, and belongs to no other class.
#define IS_FLOAT (TRAIT(PICK_CLASS, TYPE) == 1)
#define IS_COMPLEX (TRAIT(PICK_CLASS, TYPE) == 2)
#define IS_SIGNED (TRAIT(PICK_CLASS, TYPE) == 3)
#define IS_UNSIGNED (TRAIT(PICK_CLASS, TYPE) == 4)
#define IS_HALF (TRAIT(PICK_CLASS, TYPE) == 5)
#define IS_INTEGER (IS_SIGNED || IS_UNSIGNED)
#define SINGLE_f32 1
#define SINGLE_c32 1
#define SINGLE_f64 0
#define SINGLE_c64 0
#define IS_SINGLE JOIN(SINGLE_, TYPE)

// MATH(exp) is the exponential function for PART.
#define MATH_f32(name) FLOAT_MATH(name)
#define MATH_c32(name) FLOAT_MATH(name)
#define MATH_f64(name) name
#define MATH_c64(name) name
#define MATH(name) JOIN(MATH_, TYPE)(name)

#define MAKE_COMPLEX NAME(make)

INLINE af_cfloat make_c32(float real, float imag) {
    af_cfloat z = {real, imag};
    return z;
}

#if HAS_DOUBLE
INLINE af_cdouble make_c64(double real, double imag) {
    af_cdouble z = {real, imag};
    return z;
}
#endif

#endif
