// The loop behind each element-wise instruction.
#pragma once

#include "backend/common/expression/operation.h"
#include "backend/cpu/isa.h"
#include "base/type.h"

// Loops work in whole blocks of this many elements, so they have no remainder to handle.
enum { BLOCK = 32 };

// After each block an operand moves on by its `step`: BLOCK, or 0 for a value that is the same
// throughout, of which one block is then enough.
typedef struct {
    const void *data;
    size_t step;
} Value;

// `ahead` is memory that the next tile will probably read, for a slow loop to fetch meanwhile.
typedef void Loop(void *out, const Value *a, const Value *b, const Value *c, int blocks,
                  const char *ahead);

typedef struct {
    Loop *loops[TYPE_COUNT][OP_COUNT]; // by the type of the first operand
} Loops;

ISA_DECLARE(Loops, loops);
