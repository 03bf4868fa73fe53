// Lowering a routine to the intermediate representation.
#pragma once

#include "backend/cpu/native/x86/ir.h"

// An instruction's value. An integer is extended to fill its lane, as its type says, while an
// f16 stays packed.
typedef struct {
    Ref real, imag;
    bool is_mask; // an integer that is 0 or 1, held as a mask with lanes of either size
} Lowered;

void lower_routine(Ir *ir, const Routine *routine, bool avx512);

// arithmetic.c. The operands are of the type, but for the third, which is a condition.
Lowered lower_operation(Ir *ir, Operation op, af_dtype type, const Lowered *operands);

// casts.c
Lowered lower_cast(Ir *ir, Lowered a, af_dtype from, af_dtype to);
Ref lower_plain(Ir *ir, Lowered a, af_dtype type); // not as a mask
Ref lower_truth(Ir *ir, Lowered a);                // whether an integer is not 0
Ref lower_mask(Ir *ir, Ref mask, int lane_bytes);  // with lanes of that size
Ref lower_wrap(Ir *ir, Ref a, af_dtype type);      // extends the bits that the type has
Ref lower_pack(Ir *ir, Ref a, af_dtype type);      // as it lies in memory

// maths.c, for the operations that simd/maths.inc defines.
Ref lower_function(Ir *ir, Operation op, Ref a);

static inline int lane_bytes_of(const Ir *ir, af_dtype type) {
    return MAXIMUM(type_size(type_real(type)), ir_least_lane(ir));
}

// The instruction that extends an integer to its wider lane.
static inline ZydisMnemonic extension_of(const Ir *ir, af_dtype type) {
    if (ir_least_lane(ir) == 2) return type == s8 ? X86(VPMOVSXBW) : X86(VPMOVZXBW);
    if (type_size(type) == 1) return type == s8 ? X86(VPMOVSXBD) : X86(VPMOVZXBD);
    return type == s16 ? X86(VPMOVSXWD) : X86(VPMOVZXWD);
}

// For a file with `ir` in scope.
#define UNARY(op, a) ir_unary(ir, LANE_##op, a)
#define BINARY(op, a, b) ir_binary(ir, LANE_##op, a, b)
