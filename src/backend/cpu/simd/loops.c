// Makes a vectorised loop of every line of kernels/support/operations.h.
#include "backend/cpu/simd/loops.h"

#include <string.h>

#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/vector.h"
#include "backend/cpu/simd/vector_maths.h"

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

#ifdef __FP_FAST_FMA
#define TYPE f32
#include "backend/cpu/simd/remainders.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/remainders.inc"
#undef TYPE
#define loop_MODULO_f32 quick_MODULO_f32
#define loop_MODULO_f64 quick_MODULO_f64
#define loop_REMAINDER_f32 quick_REMAINDER_f32
#define loop_REMAINDER_f64 quick_REMAINDER_f64
#endif

#ifdef __AVX2__
#define TYPE f32
#include "backend/cpu/simd/maths_loops.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/maths_loops.inc"
#undef TYPE
#define loop_EXP_f32 quick_EXP_f32
#define loop_EXP_f64 quick_EXP_f64
#endif

#undef OPERATION
#define OPERATION(name, R, B, C, value) [TYPE][OP_##name] = NAME(loop_##name),
const Loops ISA_NAME(loops) = {{
#include "backend/cpu/simd/each_type.inc"
}};
