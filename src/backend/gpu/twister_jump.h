// Jumping ahead in the twister's sequence (Haramoto and others, 2008). The step is linear over
// GF(2), so the state after n steps is the sum of those after i steps, over the terms x^i of x^n
// modulo the step's characteristic polynomial.
#pragma once

#include "backend/gpu/kernels/twister.h"

enum { JUMP_LEVELS = 36, JUMP_WORDS = JUMP_PIECES * FULL_GROUP / 32 };

// The lowest term is the lowest bit of the first word.
typedef struct {
    uint32_t words[JUMP_WORDS];
} JumpPolynomial;

// The polynomials for 2^k steps, for each k below JUMP_LEVELS. They are worked out on first use.
const JumpPolynomial *jump_polynomials(void);
