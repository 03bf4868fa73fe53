// Running totals along a dimension.
#pragma once

#include "backend/common/expression/expression.h"

// `reducer` is REDUCE_SUM, REDUCE_PRODUCT, REDUCE_MIN or REDUCE_MAX; the last two skip NaN and
// compare complex numbers by magnitude. An element's total leaves the element itself out unless
// `inclusive`. The result is stored and contiguous, and of type_summed(a->type).
Array *scan(Call *call, Reducer reducer, Array *a, int dim, bool inclusive);

// The same, starting afresh wherever `heads`, a b8 array that broadcasts to `a`, is true.
Array *scan_segments(Call *call, Reducer reducer, Array *a, Array *heads, int dim, bool inclusive);

// b8: whether each element is the first along `dim`, or differs from the one before it.
Array *run_heads(Call *call, Array *keys, int dim);
