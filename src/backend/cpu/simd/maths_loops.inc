// Template: the interpreter's loops over the functions of maths.inc, for TYPE.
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
