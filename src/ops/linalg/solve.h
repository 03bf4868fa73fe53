// Solving a * x = b, where both have one type and the same batch. The arguments do not change.
//
// The three for square matrices fail with AF_ERR_ARG if one is singular, and call it `name`.
#pragma once

#include "backend/common/array/array.h"

Array *solve_square(Call *call, Array *a, Array *b, const char *name);

// From a packed LU and LAPACK's pivots, which must be in range.
Array *solve_factored(Call *call, Array *lu, Array *pivots, Array *b, const char *name);

// Reads one triangle of `a`, and with `unit` takes its diagonal for ones. Without a name, it
// does not look whether `a` is singular.
Array *solve_triangular(Call *call, Array *a, Array *b, bool upper, bool unit, const char *name);

// The shortest x that brings a * x closest to b, for any shape and rank.
Array *least_squares(Call *call, Array *a, Array *b);

// Singular values below `cutoff` times the largest count as zero.
Array *pseudo_inverse(Call *call, Array *a, double cutoff);
