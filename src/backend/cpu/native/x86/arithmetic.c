// Lowers the operations of kernels/support/operations.h, step for step.
#include <math.h>

#include "backend/cpu/native/x86/lower.h"
#include "backend/cpu/simd/lanes.h"
#include "backend/kernels/support/half.h"

static Lowered plain(Ref a) { return (Lowered){.real = a}; }
static Lowered truth(Ref mask) { return (Lowered){.real = mask, .is_mask = true}; }

static Ref magnitude(Ir *ir, Ref a) { return BINARY(AND_NOT, ir_sign_bit(ir, a), a); }
static Ref sign(Ir *ir, Ref a) { return BINARY(AND, a, ir_sign_bit(ir, a)); }
static Ref negated(Ir *ir, Ref a) { return BINARY(XOR, a, ir_sign_bit(ir, a)); }

static double greatest_scale(Ir *ir, Ref like) {
    return ir_lane_bytes(ir, like) == 4 ? 0x1p126 : 0x1p1022;
}

// `size` is a magnitude.
static Ref unit_scale(Ir *ir, Ref size) {
    double most = greatest_scale(ir, size);
    size = BINARY(MAX, BINARY(MIN, size, ir_number(ir, size, most)), ir_number(ir, size, 1 / most));
    return BINARY(SUBTRACT_BITS, ir_number(ir, size, 2 * most),
                  BINARY(AND, size, ir_number(ir, size, INFINITY)));
}

static Lowered on_floats(Ir *ir, Operation op, af_dtype type, Ref a, Ref b) {
    switch (op) {
    case OP_ADD: return plain(BINARY(ADD, a, b));
    case OP_SUBTRACT: return plain(BINARY(SUBTRACT, a, b));
    case OP_MULTIPLY: return plain(BINARY(MULTIPLY, a, b));
    case OP_DIVIDE: return plain(BINARY(DIVIDE, a, b));
    case OP_LESSER: return plain(ir_select(ir, BINARY(UNORDERED, a, a), b, BINARY(MIN, b, a)));
    case OP_GREATER: return plain(ir_select(ir, BINARY(UNORDERED, a, a), b, BINARY(MAX, b, a)));
    case OP_EQUAL: return truth(BINARY(EQUAL, a, b));
    case OP_UNEQUAL: return truth(BINARY(UNEQUAL, a, b));
    case OP_LESS: return truth(BINARY(LESS, a, b));
    case OP_LESS_EQUAL: return truth(BINARY(LESS_EQUAL, a, b));
    case OP_IS_NAN: return truth(BINARY(UNORDERED, a, a));
    case OP_IS_INFINITE: return truth(BINARY(EQUAL, magnitude(ir, a), ir_number(ir, a, INFINITY)));
    case OP_ABS: return plain(magnitude(ir, a));
    case OP_COPY_SIGN: return plain(BINARY(OR, magnitude(ir, a), sign(ir, b)));
    case OP_FLOOR: return plain(UNARY(FLOOR, a));
    case OP_CEIL: return plain(UNARY(CEIL, a));
    case OP_TRUNC: return plain(UNARY(TRUNC, a));
    case OP_ROUND: {
        Ref under_half = ir_number(ir, a, type == f32 ? 0x1.fffffep-2 : 0x1.fffffffffffffp-2);
        return plain(UNARY(TRUNC, BINARY(ADD, a, BINARY(OR, sign(ir, a), under_half))));
    }
    case OP_UNIT_SCALE: return plain(unit_scale(ir, magnitude(ir, a)));
    case OP_ROUND_TO_ODD: {
        Ref beyond = ir_bits(ir, a, BITS_BEYOND_FLOAT);
        Ref carried = BINARY(ADD_BITS, BINARY(AND, a, beyond), beyond);
        return plain(BINARY(AND_NOT, beyond, BINARY(OR, a, carried)));
    }
    case OP_SQRT: return plain(UNARY(SQRT, a));
    case OP_COMPLEX: return (Lowered){a, b};
    default: return plain(lower_function(ir, op, a));
    }
}

// Whether signed instructions would mistake the type's top bit.
static bool needs_unsigned(const Ir *ir, af_dtype type) {
    return !type_is(type, KIND_SIGNED) && type_size(type) >= ir_least_lane(ir);
}

static Ref integer_less(Ir *ir, af_dtype type, Ref a, Ref b) {
    if (needs_unsigned(ir, type)) a = negated(ir, a), b = negated(ir, b);
    return BINARY(GREATER_SIGNED, b, a);
}

// AVX2 multiplies only halves of 8-byte lanes.
static Ref long_product(Ir *ir, Ref a, Ref b) {
    Ref cross = BINARY(ADD_BITS, ir_combine(ir, X86(VPMULUDQ), ir_shift_right(ir, a, 32), b),
                       ir_combine(ir, X86(VPMULUDQ), a, ir_shift_right(ir, b, 32)));
    return BINARY(ADD_BITS, ir_combine(ir, X86(VPMULUDQ), a, b), ir_shift_left(ir, cross, 32));
}

static Ref even_bytes(Ir *ir, Ref like) {
    return ir_shift_right(ir, ir_bits(ir, like, UINT8_MAX), 8);
}

// Nothing multiplies bytes, so the even and the odd ones take turns in lanes of 2.
static Ref byte_product(Ir *ir, Ref a, Ref b) {
    Ref evens = even_bytes(ir, a);
    Ref odd = ir_combine(ir, X86(VPMULLW), ir_shift_right(ir, a, 8), BINARY(AND_NOT, evens, b));
    return BINARY(OR, BINARY(AND, ir_combine(ir, X86(VPMULLW), a, b), evens), odd);
}

static Ref integer_product(Ir *ir, Ref a, Ref b) {
    switch (ir_lane_bytes(ir, a)) {
    case 1: return byte_product(ir, a, b);
    case 2: return ir_combine(ir, X86(VPMULLW), a, b);
    case 4: return ir_combine(ir, X86(VPMULLD), a, b);
    default: return long_product(ir, a, b);
    }
}

// The bits of each byte that stay in it when it is shifted left, or that are its own after a shift
// right.
static Ref byte_mask(Ir *ir, Ref count) {
    Ref even = ir_shift_all(ir, X86(VPSRLW), even_bytes(ir, count), count);
    return BINARY(OR, even, ir_shift_left(ir, even, 8));
}

static Ref shifted_left(Ir *ir, Ref a, Ref b) {
    if (ir_least_lane(ir) == 4) return BINARY(SHIFT_LEFT, a, b);
    if (ir_least_lane(ir) == 1) a = BINARY(AND, a, byte_mask(ir, b));
    return ir_shift_all(ir, X86(VPSLLW), a, b);
}

static Ref shifted_right_unsigned(Ir *ir, Ref a, Ref b) {
    if (ir_least_lane(ir) == 4) return BINARY(SHIFT_RIGHT, a, b);
    a = ir_shift_all(ir, X86(VPSRLW), a, b);
    return ir_least_lane(ir) == 1 ? BINARY(AND, a, byte_mask(ir, b)) : a;
}

static Ref shifted_right(Ir *ir, af_dtype type, Ref a, Ref b) {
    if (!type_is(type, KIND_SIGNED)) return shifted_right_unsigned(ir, a, b);
    if (ir_lane_bytes(ir, a) == 4) return ir_combine(ir, X86(VPSRAVD), a, b);
    if (ir_lane_bytes(ir, a) == 2) return ir_shift_all(ir, X86(VPSRAW), a, b);
    Ref signs = BINARY(GREATER_SIGNED, ir_bits(ir, a, 0), a);
    return BINARY(XOR, shifted_right_unsigned(ir, BINARY(XOR, a, signs), b), signs);
}

static Lowered on_integers(Ir *ir, Operation op, af_dtype type, Ref a, Ref b) {
    bool is_long = type_size(type) == 8, is_unsigned = needs_unsigned(ir, type);
    switch (op) {
    case OP_ADD: return plain(lower_wrap(ir, BINARY(ADD_BITS, a, b), type));
    case OP_SUBTRACT: return plain(lower_wrap(ir, BINARY(SUBTRACT_BITS, a, b), type));
    case OP_MULTIPLY: return plain(lower_wrap(ir, integer_product(ir, a, b), type));
    case OP_LESSER:
        if (is_long) return plain(ir_select(ir, integer_less(ir, type, b, a), b, a));
        return plain(ir_binary(ir, is_unsigned ? LANE_MIN_UNSIGNED : LANE_MIN_SIGNED, a, b));
    case OP_GREATER:
        if (is_long) return plain(ir_select(ir, integer_less(ir, type, a, b), b, a));
        return plain(ir_binary(ir, is_unsigned ? LANE_MAX_UNSIGNED : LANE_MAX_SIGNED, a, b));
    case OP_EQUAL: return truth(BINARY(EQUAL_BITS, a, b));
    case OP_UNEQUAL: return truth(ir_not(ir, BINARY(EQUAL_BITS, a, b)));
    case OP_LESS: return truth(integer_less(ir, type, a, b));
    case OP_LESS_EQUAL: return truth(ir_not(ir, integer_less(ir, type, b, a)));
    case OP_BIT_AND: return plain(BINARY(AND, a, b));
    case OP_BIT_OR: return plain(BINARY(OR, a, b));
    case OP_BIT_XOR: return plain(BINARY(XOR, a, b));
    case OP_BIT_NOT: return plain(lower_wrap(ir, ir_not(ir, a), type));
    case OP_SHIFT_LEFT: return plain(lower_wrap(ir, shifted_left(ir, a, b), type));
    default: return plain(shifted_right(ir, type, a, b));
    }
}

// Smith's method.
static Lowered complex_quotient(Ir *ir, Lowered a, Lowered b) {
    Ref wide = BINARY(LESS_EQUAL, magnitude(ir, b.imag), magnitude(ir, b.real));
    Ref large = ir_select(ir, wide, b.real, b.imag), small = ir_select(ir, wide, b.imag, b.real);
    Ref first = ir_select(ir, wide, a.real, a.imag), second = ir_select(ir, wide, a.imag, a.real);
    Ref most = BINARY(MAX, magnitude(ir, first), magnitude(ir, second));
    most = BINARY(MAX, magnitude(ir, large), most);
    Ref has_room = BINARY(LESS, most, ir_number(ir, most, greatest_scale(ir, most)));
    Ref least = ir_select(ir, has_room, ir_number(ir, most, 1), ir_number(ir, most, 0.5));
    Ref factor = BINARY(MAX, unit_scale(ir, most), least);
    Ref vanishes = BINARY(OR, BINARY(EQUAL, small, ir_number(ir, small, 0)),
                          BINARY(EQUAL, magnitude(ir, large), ir_number(ir, large, INFINITY)));
    Ref ratio = BINARY(DIVIDE, small, large);
    vanishes = BINARY(OR, vanishes, BINARY(EQUAL, ratio, ir_number(ir, ratio, 0)));
    first = BINARY(MULTIPLY, first, factor), second = BINARY(MULTIPLY, second, factor);
#define TERM(x) BINARY(AND_NOT, vanishes, BINARY(MULTIPLY, x, ratio))
    Ref scale = BINARY(ADD, BINARY(MULTIPLY, large, factor), TERM(BINARY(MULTIPLY, small, factor)));
    Ref real = BINARY(DIVIDE, BINARY(ADD, first, TERM(second)), scale);
    Ref imag = BINARY(DIVIDE, BINARY(SUBTRACT, second, TERM(first)), scale);
#undef TERM
    return (Lowered){real, ir_select(ir, wide, imag, negated(ir, imag))};
}

static Lowered on_complex(Ir *ir, Operation op, Lowered a, Lowered b) {
    switch (op) {
    case OP_ADD: return (Lowered){BINARY(ADD, a.real, b.real), BINARY(ADD, a.imag, b.imag)};
    case OP_SUBTRACT:
        return (Lowered){BINARY(SUBTRACT, a.real, b.real), BINARY(SUBTRACT, a.imag, b.imag)};
    case OP_MULTIPLY:
        return (Lowered){
            BINARY(SUBTRACT, BINARY(MULTIPLY, a.real, b.real), BINARY(MULTIPLY, a.imag, b.imag)),
            BINARY(ADD, BINARY(MULTIPLY, a.real, b.imag), BINARY(MULTIPLY, a.imag, b.real))};
    case OP_DIVIDE: return complex_quotient(ir, a, b);
    case OP_EQUAL:
        return truth(BINARY(AND, BINARY(EQUAL, a.real, b.real), BINARY(EQUAL, a.imag, b.imag)));
    case OP_UNEQUAL:
        return truth(BINARY(OR, BINARY(UNEQUAL, a.real, b.real), BINARY(UNEQUAL, a.imag, b.imag)));
    case OP_REAL: return plain(a.real);
    case OP_IMAGINARY: return plain(a.imag);
    default: return (Lowered){a.real, negated(ir, a.imag)};
    }
}

static Lowered logical(Ir *ir, LaneOperation op, Lowered a, Lowered b) {
    Ref first = lower_truth(ir, a);
    return truth(
        ir_binary(ir, op, first, lower_mask(ir, lower_truth(ir, b), ir_lane_bytes(ir, first))));
}

static Ref unpacked_half(Ir *ir, Ref a) {
    return ir_convert(ir, extension_of(ir, u16), a, ir->lanes * 4, NO_IMMEDIATE);
}

static Lowered selection(Ir *ir, af_dtype type, Lowered a, Lowered b, Lowered condition) {
    Ref mask = lower_mask(ir, lower_truth(ir, condition), lane_bytes_of(ir, type));
    if (type == f16) {
        Ref chosen = ir_select(ir, mask, unpacked_half(ir, a.real), unpacked_half(ir, b.real));
        return plain(ir_first(ir, lower_pack(ir, chosen, u16), ir->lanes * 2));
    }
    Ref real = ir_select(ir, mask, lower_plain(ir, a, type), lower_plain(ir, b, type));
    return (Lowered){real, a.imag ? ir_select(ir, mask, a.imag, b.imag) : 0};
}

Lowered lower_operation(Ir *ir, Operation op, af_dtype type, const Lowered *operands) {
    Lowered a = operands[0], b = operands[1];
    if (op == OP_SELECT) return selection(ir, type, a, b, operands[2]);
    if (type_is(type, KIND_COMPLEX)) return on_complex(ir, op, a, b);
    if (type_is(type, KIND_FLOAT)) return on_floats(ir, op, type, a.real, b.real);
    bool masks = a.is_mask && b.is_mask;
    if (op == OP_AND || (masks && op == OP_BIT_AND)) return logical(ir, LANE_AND, a, b);
    if (op == OP_OR || (masks && op == OP_BIT_OR)) return logical(ir, LANE_OR, a, b);
    if (op == OP_ADD && b.is_mask && !a.is_mask) { // counting: a true lane is -1
        Ref mask = lower_mask(ir, b.real, lane_bytes_of(ir, type));
        return on_integers(ir, OP_SUBTRACT, type, a.real, mask);
    }
    return on_integers(ir, op, type, lower_plain(ir, a, type), lower_plain(ir, b, type));
}

static bool supports_cast(Operation op, af_dtype type) {
    if (type == f16) return op == OP_TO_F32;
    if (op == OP_TO_F16) return type == f32;
    // AVX2 has no instructions for the rest, between floats and integers of 8 bytes.
    if (type_is(type, KIND_FLOAT)) return op != OP_TO_S64 && op != OP_TO_U64;
    return type_is(type, KIND_INTEGER) && (op != OP_TO_F32 || type_size(type) < 8);
}

static Kinds kinds_supported(Operation op) {
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_EQUAL:
    case OP_UNEQUAL: return KIND_INTEGER | KIND_FLOATING;
    case OP_DIVIDE: return KIND_FLOATING;
    case OP_LESSER:
    case OP_GREATER:
    case OP_LESS:
    case OP_LESS_EQUAL: return KIND_INTEGER | KIND_FLOAT;
    case OP_AND:
    case OP_OR:
    case OP_BIT_AND:
    case OP_BIT_OR:
    case OP_BIT_XOR:
    case OP_BIT_NOT:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return KIND_INTEGER;
#define CASE(operation, name) case OP_##operation:
        LANES_FUNCTIONS(CASE)
    case OP_ABS:
    case OP_COPY_SIGN:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_ROUND:
    case OP_IS_NAN:
    case OP_IS_INFINITE:
    case OP_UNIT_SCALE:
    case OP_SQRT:
    case OP_COMPLEX: return KIND_FLOAT;
    case OP_REAL:
    case OP_IMAGINARY:
    case OP_CONJUGATE: return KIND_COMPLEX;
    default: return 0;
    }
}

bool native_supports(Operation op, af_dtype type) {
    if (op == OP_SELECT) return true;
    if (op == OP_ROUND_TO_ODD) return type == f64;
    if (is_cast(op)) return supports_cast(op, type);
    return type != f16 && type_is(type, kinds_supported(op));
}
