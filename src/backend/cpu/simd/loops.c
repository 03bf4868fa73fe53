// Makes a vectorised loop of every line of kernels/support/operations.h.
#include "backend/cpu/simd/loops.h"

#include <string.h>

#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/vector.h"

#define TEMPLATE "backend/kernels/support/operations.h"
#include "backend/cpu/simd/each_type.inc"

#define OPERANDS_00 a[i]
#define OPERANDS_10 a[i], b[i]
#define OPERANDS_11 a[i], b[i], c[i]

#define OPERATIONS_LIST_ONLY
#undef OPERATION
#define OPERATION(name, R, B, C, value)                                                            \
    __attribute__((unused)) static void NAME(loop_##name)(void *result, const Value *first,        \
                                                          const Value *second, const Value *third, \
                                                          int blocks, const char *ahead) {         \
        R *out = result;                                                                           \
        const T *a = first->data, *b = second->data;                                               \
        const uint8_t *c = third->data;                                                            \
        size_t a_step = first->step, b_step = B * second->step, c_step = C * third->step;          \
        for (; blocks > 0; blocks--, out += BLOCK, a += a_step, b += b_step, c += c_step) {        \
            INDEPENDENT for (int i = 0; i < BLOCK; i++) { out[i] = NAME(name)(OPERANDS_##B##C); }  \
        }                                                                                          \
    }
#include "backend/cpu/simd/each_type.inc"

#ifdef HAVE_VECTOR_MATHS
#define TYPE f32
#include "backend/cpu/simd/library_loops.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/library_loops.inc"
#undef TYPE
#endif

#if defined(HAS_INTRINSICS) || defined(__FP_FAST_FMA)
#define TYPE f32
#include "backend/cpu/simd/remainders.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/remainders.inc"
#undef TYPE
#endif

#ifdef HAS_INTRINSICS
#include "backend/cpu/simd/far_angles.inc"
#define TYPE f32
#include "backend/cpu/simd/maths_loops.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/maths_loops.inc"
#undef TYPE
#include "backend/cpu/simd/gamma.inc"
#include "backend/cpu/simd/halves.inc"
#endif

#undef OPERATION
#define OPERATION(name, R, B, C, value) [TYPE][OP_##name] = NAME(loop_##name),
#define QUICK(name, ...)                                                                           \
    [f32][OP_##name] = quick_##name##_f32, [f64][OP_##name] = quick_##name##_f64,
#define LIBRARY(name, ...)                                                                         \
    [f32][OP_##name] = library_##name##_f32, [f64][OP_##name] = library_##name##_f64,

// A later loop takes the place of an earlier one.
#pragma GCC diagnostic ignored "-Woverride-init"
// clang-format off
const Loops ISA_NAME(loops) = {{
#include "backend/cpu/simd/each_type.inc"
#ifdef HAVE_VECTOR_MATHS
    LIBRARY_FUNCTIONS(LIBRARY)
#endif
#if defined(HAS_INTRINSICS) || defined(__FP_FAST_FMA)
    QUICK(MODULO) QUICK(REMAINDER)
#endif
#ifdef HAS_INTRINSICS
    LANES_FUNCTIONS(QUICK) GUARDED_FUNCTIONS(QUICK) QUICK(HYPOT) QUICK(LGAMMA) QUICK(TGAMMA)
    [f16][OP_TO_F32] = widen_halves, [f32][OP_TO_F16] = narrow_to_halves,
#endif
},
#ifdef HAS_INTRINSICS
    far_sine, far_cosine, far_tangent, far_quadrant,
#endif
};
// clang-format on
