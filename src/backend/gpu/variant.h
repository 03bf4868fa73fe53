// What a program's kernel depends on. Shapes and constants are arguments, never
// text, so that one kernel serves them all.
#pragma once

#include "backend/gpu/driver.h"

// How a layout is addressed.
typedef struct {
    uint8_t packed;      // it is moved `width` elements at a time
    uint8_t wrapped : 4; // by bit, the dimensions that have a period
    uint8_t tiled : 4;   // those of them that are longer than it, and so need a division
} Access;

// All that a program's source depends on. It is the key in the kernel cache.
typedef struct {
    uint16_t length;
    uint8_t rank, result_count;
    uint8_t width;   // the elements, neighbours along dimension 0, that a thread takes at once
    uint8_t ragged;  // `width` does not divide a row, so they may run on into the next
    uint8_t wide;    // positions need 64 bits
    uint8_t spilled; // the numbers are too many for arguments, and lie in a buffer
    uint8_t folds_lines;
    uint8_t reduced; // the results go to `reducers`, not to outputs
    uint8_t across;  // the reduction's inner extent is more than 1
    uint8_t reducers[MAX_SIBLINGS];
    uint16_t results[MAX_OUTPUTS];
    Access inputs[MAX_INPUTS], outputs[MAX_OUTPUTS];
    Instruction code[MAX_INSTRUCTIONS];
} Variant;

// `reduction` is null for a program that stores its results.
void variant_choose(Variant *variant, const DriverFacts *facts, const Program *program,
                    const Reduction *reduction);

static inline size_t variant_bytes(const Variant *variant) {
    return offsetof(Variant, code) + variant->length * sizeof(Instruction);
}
