// Powers and roots, of any types and of shapes that broadcast. The results are pending.
#pragma once

#include "ops/core/elementwise.h"

// Has the special values of C's pow. A constant exponent that is a small whole number, or half of
// one, costs only multiplications, divisions and a square root.
Array *power(Call *call, Array *base, Array *exponent);

// A root of integers is truncated.
Array *root(Call *call, Array *degree, Array *a);
