// Template: the primitives of lanes.h as intrinsics, for TYPE. Each step of a maths function waits
// for the one before, so Lanes is several vectors that take each step together.
#include "backend/cpu/simd/loops.h"
#include "backend/cpu/simd/vector.h"

#ifndef SIMD_LANES_INC
#define SIMD_LANES_INC

#define WIDTH ((int)(VECTOR_BYTES / sizeof(T)))
#define VECTORS (BLOCK / WIDTH < 4 ? BLOCK / WIDTH : 4)
#define EACH_VECTOR UNROLLED for (int v = 0; v < VECTORS; v++)

#define Lanes NAME(Lanes)
#define Mask NAME(Mask)
#define Vector NAME(Vector)
#define Bits NAME(Bits)
#define lanes_constant(like, value) NAME(all)(value)
#define lanes_bits(like, bits) NAME(all_bits)(bits)
#define lanes_add NAME(add)
#define lanes_subtract NAME(subtract)
#define lanes_multiply NAME(multiply)
#define lanes_divide NAME(divide)
#define lanes_sqrt NAME(sqrt)
#define lanes_fma NAME(fma)
#define lanes_fms NAME(fms)
#define lanes_fnma NAME(fnma)
#define lanes_min NAME(min)
#define lanes_max NAME(max)
#define lanes_and NAME(bit_and)
#define lanes_or NAME(bit_or)
#define lanes_xor NAME(bit_xor)
#define lanes_andnot NAME(andnot)
#define lanes_add_bits NAME(add_bits)
#define lanes_subtract_bits NAME(subtract_bits)
#define lanes_shift_left NAME(shift_left)
#define lanes_shift_right NAME(shift_right)
#define lanes_less NAME(less)
#define lanes_less_equal NAME(less_equal)
#define lanes_equal NAME(equal)
#define lanes_select NAME(select)
#define lanes_patch NAME(patch)

// Defines a function whose result's vector `v` is `value`.
#define PRIMITIVE(R, name, value, ...)                                                             \
    INLINE R NAME(name)(__VA_ARGS__) {                                                             \
        R result;                                                                                  \
        EACH_VECTOR result.at[v] = value;                                                          \
        return result;                                                                             \
    }
#define OF_TWO(name, intrinsic)                                                                    \
    PRIMITIVE(Lanes, name, INTRINSIC(intrinsic)(a.at[v], b.at[v]), Lanes a, Lanes b)
#define OF_THREE(name, intrinsic)                                                                  \
    PRIMITIVE(Lanes, name, INTRINSIC(intrinsic)(a.at[v], b.at[v], c.at[v]), Lanes a, Lanes b,      \
              Lanes c)

#if VECTOR_BYTES == 64
#define TRUTHS __mmask16
#define COMPARE JOIN(INTRINSIC(cmp), _mask)
#define BLEND(mask, a, b) INTRINSIC(mask_blend)(mask, b, a)
#define EITHER(a, b) ((a) | (b))
#define BIT_FOR_EACH(mask) (mask)
#else
#define TRUTHS Vector
#define COMPARE INTRINSIC(cmp)
#define BLEND(mask, a, b) INTRINSIC(blendv)(b, a, mask)
#define EITHER(a, b) (Vector)((Bits)(a) | (Bits)(b))
#define BIT_FOR_EACH(mask) INTRINSIC(movemask)(mask)
#endif

#endif

typedef T Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef WRAPPING Bits __attribute__((vector_size(VECTOR_BYTES)));

typedef struct {
    Vector at[VECTORS];
} Lanes;

typedef struct {
    TRUTHS at[VECTORS];
} Mask;

// clang-format off
PRIMITIVE(Lanes, load, INTRINSIC(loadu)(from + v * WIDTH), const T *from)
PRIMITIVE(Lanes, all, INTRINSIC(set1)(value), T value)
PRIMITIVE(Lanes, all_bits, (Vector)((Bits){0} + bits), WRAPPING bits)
OF_TWO(add, add)
OF_TWO(subtract, sub)
OF_TWO(multiply, mul)
OF_TWO(divide, div)
PRIMITIVE(Lanes, sqrt, INTRINSIC(sqrt)(a.at[v]), Lanes a)
OF_THREE(fma, fmadd)
OF_THREE(fms, fmsub)
OF_THREE(fnma, fnmadd)
OF_TWO(min, min)
OF_TWO(max, max)
OF_TWO(bit_and, and)
OF_TWO(bit_or, or)
OF_TWO(bit_xor, xor)
OF_TWO(andnot, andnot)
PRIMITIVE(Lanes, add_bits, (Vector)((Bits)a.at[v] + (Bits)b.at[v]), Lanes a, Lanes b)
PRIMITIVE(Lanes, subtract_bits, (Vector)((Bits)a.at[v] - (Bits)b.at[v]), Lanes a, Lanes b)
PRIMITIVE(Lanes, shift_left, (Vector)((Bits)a.at[v] << count), Lanes a, int count)
PRIMITIVE(Lanes, shift_right, (Vector)((Bits)a.at[v] >> count), Lanes a, int count)
PRIMITIVE(Mask, less, COMPARE(a.at[v], b.at[v], _CMP_LT_OQ), Lanes a, Lanes b)
PRIMITIVE(Mask, less_equal, COMPARE(a.at[v], b.at[v], _CMP_LE_OQ), Lanes a, Lanes b)
PRIMITIVE(Mask, equal, COMPARE(a.at[v], b.at[v], _CMP_EQ_OQ), Lanes a, Lanes b)
PRIMITIVE(Lanes, select, BLEND(mask.at[v], a.at[v], b.at[v]), Mask mask, Lanes a, Lanes b)
// clang-format on

INLINE void NAME(store)(T *to, Lanes a) { EACH_VECTOR INTRINSIC(storeu)(to + v * WIDTH, a.at[v]); }

// A bit for each lane.
INLINE uint32_t NAME(set_lanes)(Mask mask) {
    uint32_t set = 0;
    EACH_VECTOR set |= (uint32_t)BIT_FOR_EACH(mask.at[v]) << v * WIDTH;
    return set;
}

INLINE bool NAME(any)(Mask mask) {
    TRUTHS merged = mask.at[0];
    EACH_VECTOR merged = EITHER(merged, mask.at[v]);
    return BIT_FOR_EACH(merged);
}

#if IS_SINGLE
typedef FarAngle NAME(Patch);
#else
typedef T NAME(Patch)(T);
#endif

INLINE Lanes NAME(patch)(Mask mask, Lanes x, Lanes y, NAME(Patch) * function) {
    if (__builtin_expect(!NAME(any)(mask), 1)) return y;
    T arguments[VECTORS * WIDTH], results[VECTORS * WIDTH];
    NAME(store)(arguments, x);
    NAME(store)(results, y);
    uint32_t rest = NAME(set_lanes)(mask);
#if IS_SINGLE
    for (int i = 0; rest; i += WIDTH, rest >>= WIDTH) function(arguments + i, results + i, rest);
#else
    for (; rest; rest &= rest - 1)
        results[__builtin_ctz(rest)] = function(arguments[__builtin_ctz(rest)]);
#endif
    return NAME(load)(results);
}
