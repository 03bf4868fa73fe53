// The traits of the element types.
#include "base/type.h"

const TypeTraits type_traits[TYPE_COUNT] = {
    [b8] = {"b8", 1, KIND_BOOLEAN, 0},    [s8] = {"s8", 1, KIND_SIGNED, 1},
    [u8] = {"u8", 1, KIND_UNSIGNED, 2},   [s16] = {"s16", 2, KIND_SIGNED, 3},
    [u16] = {"u16", 2, KIND_UNSIGNED, 4}, [s32] = {"s32", 4, KIND_SIGNED, 5},
    [u32] = {"u32", 4, KIND_UNSIGNED, 6}, [s64] = {"s64", 8, KIND_SIGNED, 7},
    [u64] = {"u64", 8, KIND_UNSIGNED, 8}, [f16] = {"f16", 2, KIND_FLOAT, 9},
    [f32] = {"f32", 4, KIND_FLOAT, 10},   [f64] = {"f64", 8, KIND_FLOAT, 11},
    [c32] = {"c32", 8, KIND_COMPLEX, 12}, [c64] = {"c64", 16, KIND_COMPLEX, 13},
};
