// Building the intermediate representation.
#include "backend/cpu/native/x86/ir.h"

#include <string.h>

#include "base/macros.h"

// What the instructions' immediates mean.
enum { EQUAL = 0, LESS = 1, LESS_EQUAL = 2, UNORDERED = 3, UNEQUAL = 4 };
enum { DOWN = 9, UP = 10, TO_ZERO = 11 };

typedef struct {
    uint16_t mnemonics[4]; // for lanes of 1, 2, 4 and 8 bytes
    Form form;
    int immediate;
} Recipe;

#define FLOATS(name)                                                                               \
    { X86(name##PS), X86(name##PS), X86(name##PS), X86(name##PD) }
#define INTEGERS(name)                                                                             \
    { X86(name##B), X86(name##W), X86(name##D), X86(name##Q) }

static const Recipe recipes[] = {
    [LANE_ADD] = {FLOATS(VADD), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_SUBTRACT] = {FLOATS(VSUB), FORM_PLAIN, NO_IMMEDIATE},
    [LANE_MULTIPLY] = {FLOATS(VMUL), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_DIVIDE] = {FLOATS(VDIV), FORM_PLAIN, NO_IMMEDIATE},
    [LANE_SQRT] = {FLOATS(VSQRT), FORM_PLAIN, NO_IMMEDIATE},
    [LANE_MIN] = {FLOATS(VMIN), FORM_PLAIN, NO_IMMEDIATE},
    [LANE_MAX] = {FLOATS(VMAX), FORM_PLAIN, NO_IMMEDIATE},
    [LANE_FLOOR] = {FLOATS(VROUND), FORM_PLAIN, DOWN},
    [LANE_CEIL] = {FLOATS(VROUND), FORM_PLAIN, UP},
    [LANE_TRUNC] = {FLOATS(VROUND), FORM_PLAIN, TO_ZERO},
    [LANE_FMA] = {FLOATS(VFMADD132), FORM_FUSED, NO_IMMEDIATE},
    [LANE_FMS] = {FLOATS(VFMSUB132), FORM_FUSED, NO_IMMEDIATE},
    [LANE_FNMA] = {FLOATS(VFNMADD132), FORM_FUSED, NO_IMMEDIATE},
    [LANE_EQUAL] = {FLOATS(VCMP), FORM_COMPARE, EQUAL},
    [LANE_UNEQUAL] = {FLOATS(VCMP), FORM_COMPARE, UNEQUAL},
    [LANE_LESS] = {FLOATS(VCMP), FORM_COMPARE, LESS},
    [LANE_LESS_EQUAL] = {FLOATS(VCMP), FORM_COMPARE, LESS_EQUAL},
    [LANE_UNORDERED] = {FLOATS(VCMP), FORM_COMPARE, UNORDERED},
    [LANE_AND] = {FLOATS(VAND), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_AND_NOT] = {FLOATS(VANDN), FORM_PLAIN, NO_IMMEDIATE},
    [LANE_OR] = {FLOATS(VOR), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_XOR] = {FLOATS(VXOR), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_SELECT] = {{X86(VPBLENDVB), X86(VPBLENDVB), X86(VBLENDVPS), X86(VBLENDVPD)},
                     FORM_SELECT,
                     NO_IMMEDIATE},
    [LANE_ADD_BITS] = {INTEGERS(VPADD), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_SUBTRACT_BITS] = {INTEGERS(VPSUB), FORM_PLAIN, NO_IMMEDIATE},
    [LANE_EQUAL_BITS] = {INTEGERS(VPCMPEQ), FORM_COMPARE, NO_IMMEDIATE},
    [LANE_GREATER_SIGNED] = {INTEGERS(VPCMPGT), FORM_COMPARE, NO_IMMEDIATE},
    [LANE_MIN_SIGNED] = {INTEGERS(VPMINS), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_MAX_SIGNED] = {INTEGERS(VPMAXS), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_MIN_UNSIGNED] = {INTEGERS(VPMINU), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_MAX_UNSIGNED] = {INTEGERS(VPMAXU), FORM_COMMUTATIVE, NO_IMMEDIATE},
    [LANE_SHIFT_LEFT] = {{0, 0, X86(VPSLLVD), X86(VPSLLVQ)}, FORM_PLAIN, NO_IMMEDIATE},
    [LANE_SHIFT_RIGHT] = {{0, 0, X86(VPSRLVD), X86(VPSRLVQ)}, FORM_PLAIN, NO_IMMEDIATE},
    [LANE_ZIP_LOW] = {FLOATS(VUNPCKL), FORM_PLAIN, NO_IMMEDIATE},
    [LANE_ZIP_HIGH] = {FLOATS(VUNPCKH), FORM_PLAIN, NO_IMMEDIATE},
    // VSHUFPD has a bit for each lane, and VSHUFPS two for each of four.
    [LANE_EVENS] = {FLOATS(VSHUF), FORM_PLAIN, 0x88},
    [LANE_ODDS] = {FLOATS(VSHUF), FORM_PLAIN, 0xDD},
};

void ir_start(Ir *ir, const Routine *routine, bool avx512, int widest_lane) {
    memset(ir, 0, offsetof(Ir, nodes) + sizeof(Node));
    ir->avx512 = avx512;
    ir->lanes = ir_register_bytes(ir) / widest_lane;
    ir->count = 1;
    ir->routine = routine;
}

Ref ir_add(Ir *ir, Node node) {
    if (node.form >= FORM_PLAIN) {
        bool is_invariant = true;
        for (int k = 0; k < node.arity; k++)
            is_invariant &= ir->nodes[node.sources[k]].is_invariant;
        node.is_invariant = is_invariant;
    }
    uint64_t words[2];
    _Static_assert(sizeof node == sizeof words, "a node has no padding");
    memcpy(words, &node, sizeof words);
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint64_t hash = (words[0] ^ words[0] >> 32 ^ words[1] * golden_ratio) * golden_ratio >> 48;
    for (;; hash++) {
        Ref *known = &ir->by_hash[hash % COUNT_OF(ir->by_hash)];
        if (*known && memcmp((const void *)&ir->nodes[*known], words, sizeof words) == 0)
            return *known;
        if (*known) continue;
        ir->overflowed |= ir->count == MAX_NODES;
        if (ir->overflowed) return 0;
        ir->nodes[ir->count] = node;
        return *known = (Ref)ir->count++;
    }
}

Ref ir_bits(Ir *ir, Ref like, uint64_t bits) {
    // Halves, which stay packed, take patterns of 4 bytes.
    int width = 8 * MAXIMUM(ir_lane_bytes(ir, like), ir_least_lane(ir));
    uint64_t lane = UINT64_MAX >> (64 - width), pattern = (bits & lane) * (UINT64_MAX / lane);
    return ir_add(ir, (Node){.form = FORM_CONSTANT,
                             .pattern = pattern,
                             .bytes = ir_bytes(ir, like),
                             .is_invariant = true});
}

Ref ir_number(Ir *ir, Ref like, double value) {
    uint64_t bits = 0;
    if (ir_lane_bytes(ir, like) == 8) memcpy(&bits, &value, sizeof value);
    else memcpy(&bits, &(float){(float)value}, sizeof(float));
    return ir_bits(ir, like, bits);
}

Ref ir_sign_bit(Ir *ir, Ref like) {
    return ir_bits(ir, like, (uint64_t)1 << (8 * MAXIMUM(ir_lane_bytes(ir, like), 1) - 1));
}

static Node node_of(const Ir *ir, Form form, ZydisMnemonic mnemonic, Ref a, Ref b, Ref c) {
    return (Node){.form = form,
                  .mnemonic = mnemonic,
                  .sources = {a, b, c},
                  .arity = 1 + !!b + !!c,
                  .immediate = NO_IMMEDIATE,
                  .bytes = ir_bytes(ir, a),
                  .source_bytes = MAXIMUM(ir_bytes(ir, a), 16)};
}

Ref ir_ternary(Ir *ir, LaneOperation op, Ref a, Ref b, Ref c) {
    const Recipe *recipe = &recipes[op];
    int size = __builtin_ctz((unsigned)MAXIMUM(ir_lane_bytes(ir, a), ir_least_lane(ir)));
    Node node = node_of(ir, recipe->form, recipe->mnemonics[size], a, b, c);
    node.immediate = (int16_t)recipe->immediate;
    if (node.mnemonic == X86(VSHUFPD)) node.immediate = op == LANE_ODDS ? 0xFF : 0;
    if (ir->avx512 && node.mnemonic == X86(VROUNDPS)) node.mnemonic = X86(VRNDSCALEPS);
    if (ir->avx512 && node.mnemonic == X86(VROUNDPD)) node.mnemonic = X86(VRNDSCALEPD);
    return ir_add(ir, node);
}

// What `a` is the complement of, or 0.
static Ref complemented(const Ir *ir, Ref a) {
    const Node *node = &ir->nodes[a];
    if (node->mnemonic != X86(VXORPS) && node->mnemonic != X86(VXORPD)) return 0;
    const Node *other = &ir->nodes[node->sources[1]];
    return other->form == FORM_CONSTANT && other->pattern == UINT64_MAX ? node->sources[0] : 0;
}

Ref ir_not(Ir *ir, Ref a) {
    Ref opposite = complemented(ir, a);
    return opposite ? opposite : ir_binary(ir, LANE_XOR, a, ir_bits(ir, a, UINT64_MAX));
}

Ref ir_select(Ir *ir, Ref mask, Ref a, Ref b) {
    Ref opposite = complemented(ir, mask);
    return opposite ? ir_ternary(ir, LANE_SELECT, opposite, b, a)
                    : ir_ternary(ir, LANE_SELECT, mask, a, b);
}

Ref ir_combine(Ir *ir, ZydisMnemonic mnemonic, Ref a, Ref b) {
    return ir_add(ir, node_of(ir, FORM_PLAIN, mnemonic, a, b, 0));
}

Ref ir_convert(Ir *ir, ZydisMnemonic mnemonic, Ref a, int bytes, int immediate) {
    Node node = node_of(ir, FORM_REGISTER, mnemonic, a, 0, 0);
    node.bytes = (uint8_t)bytes;
    node.immediate = (int16_t)immediate;
    return ir_add(ir, node);
}

// Lanes of 1 byte are shifted in pairs.
Ref ir_shift_left(Ir *ir, Ref a, int count) {
    int bytes = ir_lane_bytes(ir, a);
    ZydisMnemonic mnemonic = bytes == 8 ? X86(VPSLLQ) : bytes == 4 ? X86(VPSLLD) : X86(VPSLLW);
    return ir_convert(ir, mnemonic, a, ir_bytes(ir, a), count);
}

Ref ir_shift_right(Ir *ir, Ref a, int count) {
    int bytes = ir_lane_bytes(ir, a);
    ZydisMnemonic mnemonic = bytes == 8 ? X86(VPSRLQ) : bytes == 4 ? X86(VPSRLD) : X86(VPSRLW);
    return ir_convert(ir, mnemonic, a, ir_bytes(ir, a), count);
}

Ref ir_shift_all(Ir *ir, ZydisMnemonic mnemonic, Ref a, Ref count) {
    ZydisMnemonic extension = ir_lane_bytes(ir, count) == 1 ? X86(VPMOVZXBQ) : X86(VPMOVZXWQ);
    count = ir_convert(ir, extension, ir_first(ir, count, 16), 16, NO_IMMEDIATE);
    return ir_add(ir, node_of(ir, FORM_COUNTED, mnemonic, a, count, 0));
}

Ref ir_first(Ir *ir, Ref a, int bytes) {
    if (bytes == ir_bytes(ir, a)) return a;
    Node node = node_of(ir, FORM_PLAIN, X86(VMOVAPS), a, 0, 0);
    node.bytes = (uint8_t)bytes;
    node.source_bytes = MAXIMUM(bytes, 16);
    return ir_add(ir, node);
}

Ref ir_half(Ir *ir, Ref a, int half) {
    int bytes = ir_bytes(ir, a) / 2;
    if (!half) return ir_first(ir, a, bytes);
    return ir_convert(ir, ir->avx512 ? X86(VEXTRACTF32X8) : X86(VEXTRACTF128), a, bytes, 1);
}

Ref ir_patch(Ir *ir, Ref mask, Ref argument, Ref otherwise, void (*function)(void)) {
    Node node = node_of(ir, FORM_PATCH, X86(INVALID), mask, argument, otherwise);
    while (node.number < ir->function_count && ir->functions[node.number].address != function)
        node.number++;
    ir->overflowed |= node.number == MAX_FUNCTIONS;
    if (ir->overflowed) return 0;
    ir->functions[node.number] = (Function){function, (size_t)ir_lane_bytes(ir, argument)};
    ir->function_count = MAXIMUM(ir->function_count, node.number + 1);
    return ir_add(ir, node);
}
