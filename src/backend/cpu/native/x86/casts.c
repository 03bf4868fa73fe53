// Lowers conversions: between types, and between the ways that a value is held.
#include <math.h>

#include "backend/cpu/native/x86/lower.h"

static Ref resized(Ir *ir, ZydisMnemonic mnemonic, Ref a, int lane_bytes) {
    return ir_convert(ir, mnemonic, a, ir->lanes * lane_bytes, NO_IMMEDIATE);
}

// The low 4 bytes of each lane.
static Ref narrowed(Ir *ir, Ref a) {
    if (ir_lane_bytes(ir, a) != 8) return a;
    if (ir->avx512) return resized(ir, X86(VPMOVQD), a, 4);
    return BINARY(EVENS, ir_half(ir, a, 0), ir_half(ir, a, 1));
}

Ref lower_mask(Ir *ir, Ref mask, int lane_bytes) {
    if (lane_bytes < 8) return narrowed(ir, mask);
    return ir_lane_bytes(ir, mask) == 8 ? mask : resized(ir, X86(VPMOVSXDQ), mask, 8);
}

Ref lower_truth(Ir *ir, Lowered a) {
    return a.is_mask ? a.real : ir_not(ir, BINARY(EQUAL_BITS, a.real, ir_bits(ir, a.real, 0)));
}

Ref lower_plain(Ir *ir, Lowered a, af_dtype type) {
    if (!a.is_mask) return a.real;
    Ref mask = lower_mask(ir, a.real, lane_bytes_of(ir, type));
    return BINARY(AND, mask,
                  type_is(type, KIND_FLOAT) ? ir_number(ir, mask, 1) : ir_bits(ir, mask, 1));
}

Ref lower_wrap(Ir *ir, Ref a, af_dtype type) {
    int bits = 8 * type_size(type), spare = 8 * ir_least_lane(ir) - bits;
    if (spare <= 0) return a;
    if (!type_is(type, KIND_SIGNED)) return BINARY(AND, a, ir_bits(ir, a, (1U << bits) - 1));
    ZydisMnemonic shift = ir_least_lane(ir) == 2 ? X86(VPSRAW) : X86(VPSRAD);
    return ir_convert(ir, shift, ir_shift_left(ir, a, spare), ir_bytes(ir, a), spare);
}

Ref lower_pack(Ir *ir, Ref a, af_dtype type) {
    int size = type_size(type);
    if (size >= ir_least_lane(ir) || type == f16) return a;
    if (ir->avx512) return resized(ir, size == 1 ? X86(VPMOVDB) : X86(VPMOVDW), a, size);
    // These saturate, but every value is in range.
    bool is_signed = type_is(type, KIND_SIGNED), is_whole = ir_bytes(ir, a) == 32;
    Ref low = is_whole ? ir_half(ir, a, 0) : a, high = is_whole ? ir_half(ir, a, 1) : a;
    if (ir_least_lane(ir) == 4)
        low = high = ir_combine(ir, is_signed ? X86(VPACKSSDW) : X86(VPACKUSDW), low, high);
    return size == 2 ? low : ir_combine(ir, is_signed ? X86(VPACKSSWB) : X86(VPACKUSWB), low, high);
}

static Ref integer_from_integer(Ir *ir, Ref a, af_dtype from, af_dtype to) {
    bool is_signed = type_is(from, KIND_SIGNED);
    if (type_size(to) == 8) {
        return type_size(from) == 8
                   ? a
                   : resized(ir, is_signed ? X86(VPMOVSXDQ) : X86(VPMOVZXDQ), a, 8);
    }
    bool fits = type_size(from) < type_size(to) && (!is_signed || type_is(to, KIND_SIGNED));
    return fits ? a : lower_wrap(ir, narrowed(ir, a), to);
}

// Each half goes into the significand of a power of two, so that only their sum is rounded.
static Ref double_from_long(Ir *ir, Ref a, bool is_signed) {
    double high_offset = is_signed ? 0x1p84 + 0x1p63 : 0x1p84;
    Ref low = BINARY(OR, BINARY(AND, a, ir_bits(ir, a, UINT32_MAX)), ir_number(ir, a, 0x1p52));
    Ref high = BINARY(XOR, ir_shift_right(ir, a, 32), ir_number(ir, a, high_offset));
    return BINARY(ADD, BINARY(SUBTRACT, high, ir_number(ir, a, high_offset + 0x1p52)), low);
}

// The instructions take signed integers only.
static Ref float_from_integer(Ir *ir, Ref a, af_dtype from, af_dtype to) {
    if (type_size(from) == 8) return double_from_long(ir, a, from == s64);
    if (to == f64) {
        if (from != u32) return resized(ir, X86(VCVTDQ2PD), a, 8);
        Ref lowered = resized(ir, X86(VCVTDQ2PD), BINARY(XOR, a, ir_sign_bit(ir, a)), 8);
        return BINARY(ADD, lowered, ir_number(ir, lowered, 0x1p31));
    }
    if (from != u32) return resized(ir, X86(VCVTDQ2PS), a, 4);
    Ref high = resized(ir, X86(VCVTDQ2PS), ir_shift_right(ir, a, 16), 4);
    Ref low = resized(ir, X86(VCVTDQ2PS), lower_wrap(ir, a, u16), 4);
    return ir_ternary(ir, LANE_FMA, high, ir_number(ir, a, 0x1p16), low);
}

// Gives the least s32 for what is out of range.
static Ref truncated(Ir *ir, Ref a) {
    return resized(ir, ir_lane_bytes(ir, a) == 8 ? X86(VCVTTPD2DQ) : X86(VCVTTPS2DQ), a, 4);
}

static Ref reaches(Ir *ir, Ref a, double bound) {
    return BINARY(LESS_EQUAL, ir_number(ir, a, bound), a);
}

// Saturates, and gives 0 for NaN. No f32 is the greatest s32 or u32, so those cannot be clamped.
static Ref integer_from_float(Ir *ir, Ref a, af_dtype from, af_dtype to) {
    bool is_signed = type_is(to, KIND_SIGNED);
    double limit = ldexp(1, 8 * type_size(to) - is_signed);
    if (is_signed) a = BINARY(AND, a, BINARY(EQUAL, a, a));
    if (to != s32) a = BINARY(MAX, a, ir_number(ir, a, is_signed ? -limit : 0));
    if (from == f32 && to == s32) return BINARY(XOR, truncated(ir, a), reaches(ir, a, limit));
    if (from == f32 && to == u32) {
        Ref excess = truncated(ir, BINARY(SUBTRACT, a, ir_number(ir, a, 0x1p31)));
        Ref whole = BINARY(OR, truncated(ir, a), BINARY(AND, excess, reaches(ir, a, 0x1p31)));
        return BINARY(OR, whole, reaches(ir, a, limit));
    }
    a = BINARY(MIN, a, ir_number(ir, a, limit - 1));
    if (to != u32) return truncated(ir, a);
    a = truncated(ir, BINARY(SUBTRACT, UNARY(TRUNC, a), ir_number(ir, a, 0x1p31)));
    return BINARY(XOR, a, ir_sign_bit(ir, a));
}

static Ref half_from_single(Ir *ir, Ref a) {
    enum { TO_NEAREST = 0 };
    a = ir_convert(ir, X86(VCVTPS2PH), a, ir->lanes * 2, TO_NEAREST);
    // A NaN of either sign loses its payload.
    a = ir_combine(ir, X86(VPMINSW), a, ir_bits(ir, a, 0x7E007E00));
    return ir_combine(ir, X86(VPMINUW), a, ir_bits(ir, a, 0xFE00FE00));
}

// A half that has just been rounded can keep its NaN's payload, which is unspecified in a single.
static Ref single_from_half(Ir *ir, Ref a) {
    if (ir->nodes[a].mnemonic == X86(VPMINUW)) a = ir->nodes[ir->nodes[a].sources[0]].sources[0];
    return resized(ir, X86(VCVTPH2PS), a, 4);
}

static Ref float_from_float(Ir *ir, Ref a, af_dtype from, af_dtype to) {
    if (to == f16) return half_from_single(ir, a);
    if (to == f64) return resized(ir, X86(VCVTPS2PD), a, 8);
    return from == f16 ? single_from_half(ir, a) : resized(ir, X86(VCVTPD2PS), a, 4);
}

Lowered lower_cast(Ir *ir, Lowered a, af_dtype from, af_dtype to) {
    bool to_float = type_is(to, KIND_FLOAT);
    if (from == to || (a.is_mask && !to_float)) return a;
    if (a.is_mask) return (Lowered){lower_plain(ir, a, to)};
    if (type_is(from, KIND_FLOAT))
        return (Lowered){(to_float ? float_from_float : integer_from_float)(ir, a.real, from, to)};
    return (Lowered){(to_float ? float_from_integer : integer_from_integer)(ir, a.real, from, to)};
}
