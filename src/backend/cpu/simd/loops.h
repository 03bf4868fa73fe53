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

// Reduces one vector of f32 angles that are too large for maths.inc, in the lanes whose bits are
// set.
typedef void FarAngle(const void *from, void *to, unsigned lanes);

typedef struct {
    Loop *loops[TYPE_COUNT][OP_COUNT]; // by the type of the first operand
    // To an angle within pi / 2 whose sine is the sine or the cosine; to the angle less the nearest
    // multiple of pi / 2; and to the last bit of that multiple.
    FarAngle *sine, *cosine, *tangent, *quadrant;
} Loops;

ISA_DECLARE(Loops, loops);
