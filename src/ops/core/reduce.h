// Reductions of any array, fused with it where it is pending. The result may be pending too.
//
// The reduced dimension shrinks to 1, or all do with EVERY_DIM. An empty array stays empty along a
// dimension; over EVERY_DIM it gives the reduction's starting value, or an error where it has none.
#pragma once

#include "backend/common/expression/expression.h"

Array *sum(Call *call, Array *a, int dim);
Array *product(Call *call, Array *a, int dim); // of b8, b8

// These skip NaN, and compare complex numbers by magnitude. Where `positions` is not null, it
// receives those of the extremes, as u32.
Array *minimum(Call *call, Array *a, int dim, Array **positions);
Array *maximum(Call *call, Array *a, int dim, Array **positions);

// Counts the non-zero elements, as u32 or u64.
Array *count(Call *call, Array *a, int dim, af_dtype type);

Array *all_true(Call *call, Array *a, int dim);
Array *any_true(Call *call, Array *a, int dim);
