// The intermediate representation: a routine for one vector of elements, in static single
// assignment form. A node is one machine instruction, and its value one register.
//
// Lanes are of 4 or 8 bytes. Every value has the same number of them, so beside 8-byte lanes the
// 4-byte ones fill half a register. A routine of nothing but narrower integers has lanes of 1 or 2
// bytes instead. A mask is a vector too, whose lanes are all ones or all zeros.
#pragma once

#include <Zydis/Mnemonic.h>

#include "backend/cpu/native/native.h"
#include "base/macros.h"

#define X86(name) ZYDIS_MNEMONIC_##name

enum { MAX_NODES = 2048, MAX_FUNCTIONS = 16, NO_IMMEDIATE = -1 };

// When no instruction waits for another.
#define CYCLES_A_NODE 0.4

typedef uint16_t Ref; // a node's position; 0 for none

typedef enum {
    FORM_CONSTANT,    // `pattern`, repeated
    FORM_ORDER,       // a constant whose 8-byte lanes are the bytes of `pattern`
    FORM_LOAD,        // reads the slot `number`, `immediate` bytes into the vector
    FORM_STORE,       // writes its source there
    FORM_STREAM,      // likewise, for a SINK_STREAM
    FORM_TOTAL,       // combines its source with what is there, and leaves the result there
    FORM_PLAIN,       // the last source may be in memory
    FORM_COMMUTATIVE, // either may
    FORM_REGISTER,    // none may
    FORM_COUNTED,     // plain, and the last source is one count for all lanes, in 8 of 16 bytes
    FORM_COMPARE,     // plain, and gives a mask
    FORM_SELECT,      // first ? second : third
    FORM_FUSED,       // first * second and third, named by the mnemonic of its 132 form
    FORM_PATCH,       // first ? function(second) : third, for the function `number`
} Form;

// Without padding, so that it can be compared as bytes.
typedef struct {
    union {
        struct {
            Ref sources[3];
            uint16_t number;
        };
        uint64_t pattern;
    };
    uint16_t mnemonic;
    int16_t immediate;
    uint8_t form;
    uint8_t bytes, source_bytes; // of its value, and how much of each source it reads
    uint8_t arity : 7;
    uint8_t is_invariant : 1; // the same in every turn of the loop
} Node;

// A FarAngle, or a C function from double to double.
typedef struct {
    void (*address)(void);
    size_t lane_bytes;
} Function;

typedef struct {
    bool avx512;
    bool overflowed; // the nodes then mean nothing
    int lanes, count, function_count;
    double interpreted_cycles; // what the interpreter would take for as many lanes, roughly
    const Routine *routine;
    uint8_t element_bytes[MAX_SLOTS];
    Function functions[MAX_FUNCTIONS];
    Ref by_hash[2 * MAX_NODES];
    Node nodes[MAX_NODES];
} Ir;

// What can be done to lanes. Those of 1 or 2 bytes are not floats, and are not shifted or moved.
typedef enum {
    // On floats
    LANE_ADD,
    LANE_SUBTRACT,
    LANE_MULTIPLY,
    LANE_DIVIDE,
    LANE_SQRT,
    LANE_MIN, // a < b ? a : b
    LANE_MAX, // a > b ? a : b
    LANE_FLOOR,
    LANE_CEIL,
    LANE_TRUNC,
    LANE_FMA,
    LANE_FMS,
    LANE_FNMA,
    LANE_EQUAL,
    LANE_UNEQUAL,
    LANE_LESS,
    LANE_LESS_EQUAL,
    LANE_UNORDERED,
    // On bits
    LANE_AND,
    LANE_AND_NOT, // ~a & b
    LANE_OR,
    LANE_XOR,
    LANE_SELECT,
    // On integers
    LANE_ADD_BITS,
    LANE_SUBTRACT_BITS,
    LANE_EQUAL_BITS,
    LANE_GREATER_SIGNED,
    LANE_MIN_SIGNED, // these four not on 8 bytes
    LANE_MAX_SIGNED,
    LANE_MIN_UNSIGNED,
    LANE_MAX_UNSIGNED,
    LANE_SHIFT_LEFT, // 0 for a count beyond the lane
    LANE_SHIFT_RIGHT,
    // In each 16 bytes, the first or second half of the lanes of a and b in turns
    LANE_ZIP_LOW,
    LANE_ZIP_HIGH,
    // In each 16 bytes, every other lane of a, then of b
    LANE_EVENS,
    LANE_ODDS,
} LaneOperation;

void ir_start(Ir *ir, const Routine *routine, bool avx512, int widest_lane);

// Gives an equal node where there is one already: value numbering.
Ref ir_add(Ir *ir, Node node);

static inline int ir_register_bytes(const Ir *ir) { return ir->avx512 ? 64 : 32; }
static inline int ir_bytes(const Ir *ir, Ref a) { return ir->nodes[a].bytes; }
static inline int ir_lane_bytes(const Ir *ir, Ref a) { return ir_bytes(ir, a) / ir->lanes; }
static inline int ir_least_lane(const Ir *ir) {
    return MINIMUM(ir_register_bytes(ir) / ir->lanes, 4);
}

// Constants, in lanes like those of another value.
Ref ir_bits(Ir *ir, Ref like, uint64_t bits);
Ref ir_number(Ir *ir, Ref like, double value);
Ref ir_sign_bit(Ir *ir, Ref like);

Ref ir_ternary(Ir *ir, LaneOperation op, Ref a, Ref b, Ref c);
Ref ir_select(Ir *ir, Ref mask, Ref a, Ref b);
Ref ir_not(Ir *ir, Ref a);
Ref ir_shift_left(Ir *ir, Ref a, int count);
Ref ir_shift_right(Ir *ir, Ref a, int count);
// Shifts lanes of 2 bytes, by a count whose lanes are all equal.
Ref ir_shift_all(Ir *ir, ZydisMnemonic mnemonic, Ref a, Ref count);
Ref ir_patch(Ir *ir, Ref mask, Ref argument, Ref otherwise, void (*function)(void));

static inline Ref ir_binary(Ir *ir, LaneOperation op, Ref a, Ref b) {
    return ir_ternary(ir, op, a, b, 0);
}

static inline Ref ir_unary(Ir *ir, LaneOperation op, Ref a) { return ir_ternary(ir, op, a, 0, 0); }

// Instructions by name: one with two sources, and one with a source in a register that gives
// `bytes`.
Ref ir_combine(Ir *ir, ZydisMnemonic mnemonic, Ref a, Ref b);
Ref ir_convert(Ir *ir, ZydisMnemonic mnemonic, Ref a, int bytes, int immediate);

// The first bytes of a register, and its first or second half.
Ref ir_first(Ir *ir, Ref a, int bytes);
Ref ir_half(Ir *ir, Ref a, int half);
