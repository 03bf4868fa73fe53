// Seeded random programs on arrays large enough for every kind of fusion, left pending for long.
#pragma once

#include "support/support.h"

enum { FUSION_SHAPES = 11 }; // consecutive seeds take each in turn

// With `exact`, all values are small whole numbers, and must equal those of a model. Otherwise
// there are inexact operations too. Gives a digest of the bits of all results in this process so
// far.
uint64_t run_fusions(int seed, int steps, bool exact);
