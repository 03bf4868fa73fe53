// Chains: runs of floating-point arithmetic whose running value stays in registers. That spares the
// stores between the instructions, and reads all the operands side by side, as memory likes best.
#pragma once

#include "backend/cpu/simd/loops.h"

enum { MAX_LINKS = 8 };

// What a link makes of the running value x and its operand y.
typedef enum {
    LINK_NONE,
    LINK_ADD,
    LINK_SUBTRACT,      // x - y
    LINK_SUBTRACT_FROM, // y - x
    LINK_MULTIPLY,
    LINK_DIVIDE,      // x / y
    LINK_DIVIDE_INTO, // y / x
    LINK_LESSER,
    LINK_GREATER,
    LINK_SQUARE, // x * x
} LinkKind;

// The running value starts as the first operand, whose kind is not used.
typedef struct {
    uint8_t kinds[MAX_LINKS], operands[MAX_LINKS];
    int count;
} Links;

// The operands are positions in `values`. With `streaming`, `out` starts on a cache line and is
// written past the caches.
typedef void Chain(void *out, const Links *links, const Value *values, int blocks, bool streaming);

typedef struct {
    Chain *chains[TYPE_COUNT];
} Chains;

ISA_DECLARE(Chains, chains);
