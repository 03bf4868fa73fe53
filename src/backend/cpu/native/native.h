// Native code: a straight run of instructions, compiled to one loop whose values stay in vector
// registers. It gives the bits that the interpreter's loops give.
#pragma once

#include "backend/common/expression/program.h"
#include "backend/cpu/simd/loops.h"

enum { MAX_SLOTS = 384, MAX_SINKS = 128 };

typedef enum {
    SINK_STORE,
    SINK_STREAM, // a store that goes past the caches when the loop is told to
    // total = COMBINE(total, value), as in kernels/support/reducers.h, lane by lane and in the
    // order of the blocks. The slot holds totals: f64 for a sum of f32, else of the value's type.
    SINK_SUM,
    SINK_MIN,
    SINK_MAX,
    // A sum of f32 into fixed totals that adds each block a turn late, and so need not wait for it.
    // The next slot, also fixed, has a block that is added first, and is left with the last.
    SINK_LAGGING_SUM,
} SinkKind;

// Where a value goes.
typedef struct {
    uint16_t value, slot;
    uint16_t kind;
} Sink;

// All that the code depends on: no shape, address or constant. A slot is a pointer that the loop is
// given, and serves one OP_LOAD, which names it in operands[0], or one sink. There are no other
// instructions without operands. After each BLOCK of elements a slot moves on by as many, unless it
// is fixed: a fixed load is one block of equal elements, and a fixed sink one block of totals.
typedef struct {
    int length, slot_count, sink_count;
    Instruction code[MAX_INSTRUCTIONS];
    Sink sinks[MAX_SINKS];
    bool fixed[MAX_SLOTS];
} Routine;

// Computes `blocks` blocks, at least one. A slot needs only its element's alignment, but with
// `streaming` those of SINK_STREAM start on a cache line. A store's slot may be the very memory
// that a load of elements of the same size reads.
typedef void NativeLoop(void *const *slots, dim_t blocks, bool streaming);

// What AF_CPU_NATIVE asks for: no native code, where it repays compiling, or wherever it can be
// had.
typedef enum { NATIVE_OFF, NATIVE_AUTO, NATIVE_ALWAYS } NativeMode;

// Once cpu_isa is chosen. Until then there is no native code.
void native_start(NativeMode wanted);

// Whether native code can be had, as far as is known, and a program of so many instructions and
// elements repays even looking for it.
bool native_may_pay(int length, dim_t elements);

// Whether it can do an operation whose first operand is of the type, or feed the type to a sink.
// Every type can be loaded and stored.
bool native_supports(Operation op, af_dtype type);
bool native_supports_sink(SinkKind kind, af_dtype type);

// Whether such an operation on fixed values alone costs a loop nothing but its own time, once.
static inline bool native_hoists(Operation op, af_dtype type) {
    bool is_arithmetic =
        op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY || op == OP_DIVIDE || op == OP_SQRT;
    return is_arithmetic ? type == f32 || type == f64 : op == OP_TO_F32 && type == f64;
}

typedef struct NativeCode NativeCode;

// The routine's code for a run over so many elements, which stays valid until it is given back.
// Null until the runs so far repay compiling it, and where it cannot be had.
NativeCode *native_borrow(const Routine *routine, dim_t elements);
NativeLoop *native_loop(const NativeCode *code);
void native_give_back(NativeCode *code);
