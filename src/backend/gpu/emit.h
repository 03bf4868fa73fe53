// Printing a program as source. Shapes and constants are arguments, never text, so that one kernel
// serves them all.
#pragma once

#include "backend/gpu/arguments.h"

// All that a program's source depends on. It is the key in the kernel cache.
typedef struct {
    uint64_t packed; // by bit, the inputs and then the outputs that are moved `width` at a time
    uint8_t width;   // the elements, neighbours along dimension 0, that a thread takes at once
    uint8_t ragged;  // `width` does not divide a row, so they may run on into the next
    uint8_t wide;    // positions need 64 bits
    uint8_t rank, length, result_count;
    uint8_t consumed; // the one result goes to the caller, not to an output
    uint8_t purpose;  // for the caller's own variants
    uint16_t results[MAX_OUTPUTS];
    Instruction code[MAX_INSTRUCTIONS];
} Variant;

// `width` will divide `multiple_of`; 0 leaves it free.
void variant_choose(Variant *variant, const Program *program, bool consumed, dim_t multiple_of);

static inline size_t variant_bytes(const Variant *variant) {
    return offsetof(Variant, code) + variant->length * sizeof(Instruction);
}

// Defines INDEX, WIDTH, the lists PARAMETERS and ARGUMENTS, the operations for every type in use,
// and
//
//   void compute(INDEX i, int count, PARAMETERS)            or, where consumed,
//   void compute(INDEX i, int count, T *lanes, PARAMETERS)  with TYPE left as the result's
//
// for the `count` elements, at most WIDTH, from the linear position `i`. HAS_REMAINDER says whether
// WIDTH may fail to divide the elements, and IS_SHORT_PROGRAM whether a loop is worth unrolling.
void emit_program(Text *source, const Variant *variant);

// The values for PARAMETERS.
void arguments_add_program(Arguments *arguments, const Variant *variant, const Program *program);
