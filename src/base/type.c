// The traits of the element types.
#include "base/type.h"

// clang-format off
const TypeTraits type_traits[TYPE_COUNT] = {
    //       name  size  kind          rank  computed  summed  digits
    [b8]  = {"b8",  1,  KIND_BOOLEAN,   0,   b8,       u32,     8},
    [s8]  = {"s8",  1,  KIND_SIGNED,    1,   s8,       s32,     8},
    [u8]  = {"u8",  1,  KIND_UNSIGNED,  2,   u8,       u32,     8},
    [s16] = {"s16", 2,  KIND_SIGNED,    3,   s16,      s32,    16},
    [u16] = {"u16", 2,  KIND_UNSIGNED,  4,   u16,      u32,    16},
    [s32] = {"s32", 4,  KIND_SIGNED,    5,   s32,      s32,    32},
    [u32] = {"u32", 4,  KIND_UNSIGNED,  6,   u32,      u32,    32},
    [s64] = {"s64", 8,  KIND_SIGNED,    7,   s64,      s64,    64},
    [u64] = {"u64", 8,  KIND_UNSIGNED,  8,   u64,      u64,    64},
    [f16] = {"f16", 2,  KIND_FLOAT,     9,   f32,      f32,    11},
    [f32] = {"f32", 4,  KIND_FLOAT,    10,   f32,      f32,    24},
    [f64] = {"f64", 8,  KIND_FLOAT,    11,   f64,      f64,    53},
    [c32] = {"c32", 8,  KIND_COMPLEX,  12,   c32,      c32,    24},
    [c64] = {"c64", 16, KIND_COMPLEX,  13,   c64,      c64,    53},
};
// clang-format on
