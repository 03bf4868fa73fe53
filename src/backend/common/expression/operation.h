// The element-wise instructions. kernels/support/operations.h defines them, for every backend.
#pragma once

#include <stdbool.h>

// clang-format off
#define OPERATIONS(X)                                                                              \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(MODULO) X(REMAINDER) X(POWER) X(LESSER) X(GREATER)  \
    X(EQUAL) X(UNEQUAL) X(LESS) X(LESS_EQUAL) X(AND) X(OR) X(SELECT)                               \
    X(BIT_AND) X(BIT_OR) X(BIT_XOR) X(BIT_NOT) X(SHIFT_LEFT) X(SHIFT_RIGHT)                        \
    X(ABS) X(COPY_SIGN) X(FLOOR) X(CEIL) X(TRUNC) X(ROUND) X(IS_NAN) X(IS_INFINITE)                \
    X(UNIT_SCALE) X(ROUND_TO_ODD)                                                                  \
    X(SQRT) X(CBRT) X(HYPOT) X(EXP) X(EXP2) X(EXPM1) X(LOG) X(LOG2) X(LOG10) X(LOG1P)              \
    X(SIN) X(COS) X(TAN) X(ASIN) X(ACOS) X(ATAN) X(ATAN2)                                          \
    X(SINH) X(COSH) X(TANH) X(ASINH) X(ACOSH) X(ATANH) X(ERF) X(ERFC) X(TGAMMA) X(LGAMMA)          \
    X(COMPLEX) X(REAL) X(IMAGINARY) X(CONJUGATE)                                                   \
    X(TO_F16) X(TO_F32) X(TO_F64) X(TO_S8) X(TO_U8) X(TO_S16) X(TO_U16)                            \
    X(TO_S32) X(TO_U32) X(TO_S64) X(TO_U64)
// clang-format on

typedef enum {
    OP_LOAD,      // reads memory
    OP_CONSTANT,  // the same value everywhere
    OP_POSITION,  // an s64 that is linear in the coordinates
    OP_BROADCAST, // its input, repeated along dimensions of 1; leaves no instruction
    OP_REMAP,     // its input, shifted, flipped, tiled or reordered; leaves no instruction
    OP_REDUCE,    // its input, reduced; leaves no instruction, or one of the next three
    // The operand reduced along dimension 0 as by backend_reduce, and broadcast back along it.
    OP_LINE_SUM,
    OP_LINE_MIN,
    OP_LINE_MAX,
#define ENUMERATOR(name) OP_##name,
    OPERATIONS(ENUMERATOR)
#undef ENUMERATOR
        OP_COUNT
} Operation;

enum { MAX_OPERANDS = 3 };

static inline bool is_cast(Operation op) { return op >= OP_TO_F16 && op <= OP_TO_U64; }

// Whether the result is always 0 or 1.
static inline bool gives_truth(Operation op) {
    return op == OP_EQUAL || op == OP_UNEQUAL || op == OP_LESS || op == OP_LESS_EQUAL ||
           op == OP_AND || op == OP_OR || op == OP_IS_NAN || op == OP_IS_INFINITE;
}

typedef enum {
    REDUCE_SUM,
    REDUCE_PRODUCT,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_ARGMIN, // the last of equal values
    REDUCE_ARGMAX, // the first of equal values
    REDUCER_COUNT
} Reducer;
