// Template: loops for TYPE over a library's vector maths, which is glibc's libmvec or SLEEF's. They
// call it by the names of the vector function ABI, since only GCC would find those by itself.
#include "backend/cpu/simd/loops.h"
#include "backend/cpu/simd/vector.h"

#ifndef SIMD_LIBRARY_LOOPS_INC
#define SIMD_LIBRARY_LOOPS_INC

// X(OPERATION, name, operands), with a v for each operand.
// clang-format off
#define RARER_FUNCTIONS(X)                                                                         \
    X(EXPM1, expm1, v) X(CBRT, cbrt, v) X(ERFC, erfc, v) X(POWER, pow, vv) X(ATAN2, atan2, vv)     \
    X(ASIN, asin, v) X(ACOS, acos, v) X(ATAN, atan, v) X(SINH, sinh, v) X(COSH, cosh, v)           \
    X(ASINH, asinh, v) X(ACOSH, acosh, v) X(ATANH, atanh, v)
#ifdef HAS_INTRINSICS // maths_loops.inc has the rest
#define LIBRARY_FUNCTIONS RARER_FUNCTIONS
#else
#define LIBRARY_FUNCTIONS(X)                                                                       \
    RARER_FUNCTIONS(X) X(EXP, exp, v) X(EXP2, exp2, v) X(LOG, log, v) X(LOG2, log2, v)             \
    X(LOG10, log10, v) X(LOG1P, log1p, v) X(TANH, tanh, v) X(ERF, erf, v) X(SIN, sin, v)           \
    X(COS, cos, v) X(TAN, tan, v) X(HYPOT, hypot, vv)
#endif
// clang-format on

// The letter of the instruction set, and the number of lanes.
#ifdef __aarch64__
#define ABI_f32 "_ZGVnN4"
#define ABI_f64 "_ZGVnN2"
#elif VECTOR_BYTES == 64
#define ABI_f32 "_ZGVeN16"
#define ABI_f64 "_ZGVeN8"
#elif VECTOR_BYTES == 32
#define ABI_f32 "_ZGVdN8"
#define ABI_f64 "_ZGVdN4"
#else
#define ABI_f32 "_ZGVbN4"
#define ABI_f64 "_ZGVbN2"
#endif
#define SUFFIX_f32 "f"
#define SUFFIX_f64 ""
#define TAKE_v(a, b) a
#define TAKE_vv(a, b) a, b
#define LAST_v(a, b) a
#define LAST_vv(a, b) b

// SLEEF's hyperbolic functions and their inverses overflow and underflow before their results do.
#ifdef __aarch64__
#define CORRECT(name, operands)                                                                    \
    for (size_t lane = 0; lane < VECTOR_BYTES / sizeof(T); lane++) {                               \
        if (!isfinite(result[lane]) || (result[lane] == 0 && x[lane] != 0))                        \
            result[lane] = MATH(name)(TAKE_##operands(x[lane], y[lane]));                          \
    }
#else
#define CORRECT(name, operands)
#endif

#define LIBRARY_LOOP(OPERATION, name, operands)                                                    \
    NAME(Operand)                                                                                  \
    NAME(vector_##name)                                                                            \
    (TAKE_##operands(NAME(Operand), NAME(Operand))) __asm__(NAME(ABI) #operands                    \
                                                            "_" #name NAME(SUFFIX));               \
    static void NAME(library_##OPERATION)(void *out, const Value *first, const Value *second,      \
                                          const Value *third, int blocks, const char *ahead) {     \
        const Value a = *first, b = *LAST_##operands(first, second);                               \
        NAME(Operand) *to = out;                                                                   \
        for (size_t k = 0; k < (size_t)blocks; k++) {                                              \
            const NAME(Operand) *xs = (const void *)((const T *)a.data + k * a.step),              \
                                *ys = (const void *)((const T *)b.data + k * b.step);              \
            for (size_t i = 0; i < BLOCK * sizeof(T) / VECTOR_BYTES; i++) {                        \
                NAME(Operand) x = xs[i], y __attribute__((unused)) = ys[i];                        \
                NAME(Operand) result = NAME(vector_##name)(TAKE_##operands(x, y));                 \
                CORRECT(name, operands)                                                            \
                *to++ = result;                                                                    \
            }                                                                                      \
        }                                                                                          \
    }

#endif

typedef VECTOR_OF(T) NAME(Operand);
LIBRARY_FUNCTIONS(LIBRARY_LOOP)
