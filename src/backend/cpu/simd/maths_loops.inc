// Template: the interpreter's loops over maths functions for TYPE, in AVX2, AVX-512 or NEON.
#include "backend/cpu/simd/guards.inc"
#include "backend/cpu/simd/lanes.h"
#include "backend/cpu/simd/lanes.inc"
#include "backend/cpu/simd/maths.inc"

// An operand that does not move comes as one block, so its step does not matter.
#define UNARY_LOOP(OPERATION, name)                                                                \
    static void NAME(quick_##OPERATION)(void *result, const Value *first, const Value *second,     \
                                        const Value *third, int blocks, const char *ahead) {       \
        const T *in = first->data;                                                                 \
        T *out = result;                                                                           \
        for (int i = 0; i < blocks * BLOCK; i += VECTORS * WIDTH) {                                \
            for (size_t line = 0; line < sizeof(Lanes) / CACHE_LINE; line++, ahead += CACHE_LINE)  \
                __builtin_prefetch(ahead);                                                         \
            NAME(store)(out + i, NAME(lanes_##name)(NAME(load)(in + i)));                          \
        }                                                                                          \
    }
LANES_FUNCTIONS(UNARY_LOOP)

// A power of 2 takes the greater operand to near 1, so that no square is out of range.
static void NAME(quick_HYPOT)(void *result, const Value *first, const Value *second,
                              const Value *third, int blocks, const char *ahead) {
    const T *a = first->data, *b = second->data;
    for (T *out = result; blocks > 0; blocks--, out += BLOCK, a += first->step, b += second->step) {
        for (int i = 0; i < BLOCK; i += VECTORS * WIDTH) {
            Lanes infinity = NUMBER(INFINITY),
                  x = lanes_andnot(PATTERN(SIGN_BIT), NAME(load)(a + i));
            Lanes y = lanes_andnot(PATTERN(SIGN_BIT), NAME(load)(b + i));
            // A NaN in one operand does not hide an infinity in the other.
            Lanes most = lanes_max(y, lanes_max(x, PATTERN(EXPONENT_FIELD(1))));
            Lanes power = lanes_and(lanes_min(most, PATTERN(EXPONENT_FIELD(2 * EXPONENT_BIAS - 1))),
                                    infinity);
            Lanes reciprocal =
                lanes_subtract_bits(PATTERN(EXPONENT_FIELD(2 * EXPONENT_BIAS)), power);
            x = lanes_multiply(x, reciprocal), y = lanes_multiply(y, reciprocal);
            Lanes length = lanes_multiply(lanes_sqrt(lanes_fma(x, x, lanes_multiply(y, y))), power);
            NAME(store)(out + i, lanes_select(lanes_equal(most, infinity), most, length));
        }
    }
}
