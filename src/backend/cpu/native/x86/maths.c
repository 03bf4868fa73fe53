// Lowers the maths functions, by reading simd/maths.inc with a vocabulary that adds nodes.
#include "backend/cpu/native/x86/lower.h"
#include "backend/cpu/simd/lanes.h"

typedef struct {
    Ir *ir;
    Ref ref;
} Lanes;

typedef Lanes Mask;

static Lanes constant(Lanes like, double value) {
    return (Lanes){like.ir, ir_number(like.ir, like.ref, value)};
}

static Lanes with_integer(Ref (*add)(Ir *, Ref, int), Lanes a, int count) {
    return (Lanes){a.ir, add(a.ir, a.ref, count)};
}

static Lanes ternary(LaneOperation op, Lanes a, Lanes b, Lanes c) {
    return (Lanes){a.ir, ir_ternary(a.ir, op, a.ref, b.ref, c.ref)};
}

static Lanes binary(LaneOperation op, Lanes a, Lanes b) { return ternary(op, a, b, (Lanes){0}); }

static inline Lanes lanes_bits(Lanes like, uint64_t bits) {
    return (Lanes){like.ir, ir_bits(like.ir, like.ref, bits)};
}

static inline Lanes patch(Mask mask, Lanes x, Lanes y, void (*function)(void)) {
    return (Lanes){x.ir, ir_patch(x.ir, mask.ref, x.ref, y.ref, function)};
}

#define lanes_constant constant
#define lanes_add(a, b) binary(LANE_ADD, a, b)
#define lanes_subtract(a, b) binary(LANE_SUBTRACT, a, b)
#define lanes_multiply(a, b) binary(LANE_MULTIPLY, a, b)
#define lanes_divide(a, b) binary(LANE_DIVIDE, a, b)
#define lanes_sqrt(a) binary(LANE_SQRT, a, (Lanes){0})
#define lanes_fma(a, b, c) ternary(LANE_FMA, a, b, c)
#define lanes_fms(a, b, c) ternary(LANE_FMS, a, b, c)
#define lanes_fnma(a, b, c) ternary(LANE_FNMA, a, b, c)
#define lanes_min(a, b) binary(LANE_MIN, a, b)
#define lanes_max(a, b) binary(LANE_MAX, a, b)
#define lanes_and(a, b) binary(LANE_AND, a, b)
#define lanes_or(a, b) binary(LANE_OR, a, b)
#define lanes_xor(a, b) binary(LANE_XOR, a, b)
#define lanes_andnot(a, b) binary(LANE_AND_NOT, a, b)
#define lanes_add_bits(a, b) binary(LANE_ADD_BITS, a, b)
#define lanes_subtract_bits(a, b) binary(LANE_SUBTRACT_BITS, a, b)
#define lanes_shift_left(a, count) with_integer(ir_shift_left, a, count)
#define lanes_shift_right(a, count) with_integer(ir_shift_right, a, count)
#define lanes_less(a, b) binary(LANE_LESS, a, b)
#define lanes_less_equal(a, b) binary(LANE_LESS_EQUAL, a, b)
#define lanes_equal(a, b) binary(LANE_EQUAL, a, b)
#define lanes_select(mask, a, b) ternary(LANE_SELECT, mask, a, b)
#define lanes_patch(mask, x, y, function) patch(mask, x, y, (void (*)(void))(function))
#define FAR(name) ISA_CHOSEN(Loops, loops)->name

#define TYPE f32
#include "backend/cpu/simd/maths.inc"
#undef TYPE
#define TYPE f64
#include "backend/cpu/simd/maths.inc"
#undef TYPE

Ref lower_function(Ir *ir, Operation op, Ref a) {
#define ROW(operation, name) [OP_##operation] = {lanes_##name##_f32, lanes_##name##_f64},
    static Lanes (*const functions[OP_COUNT][2])(Lanes) = {LANES_FUNCTIONS(ROW)};
    return functions[op][ir_lane_bytes(ir, a) == 8]((Lanes){ir, a}).ref;
}
