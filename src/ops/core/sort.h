// Stable sorting and selection along a dimension, for real types. NaN is the greatest value.
#pragma once

#include "backend/common/array/array.h"

// Where `positions` is not null, it receives where each element was along `dim`, as u32.
Array *sort(Call *call, Array *a, int dim, bool ascending, Array **positions);

// Gives the sorted keys. *moved receives the values, of any type and the keys' shape, in that
// order.
Array *sort_by_key(Call *call, Array *keys, Array *values, int dim, bool ascending, Array **moved);

// The first `count` elements that `sort` would give, at less cost. `count` is 1 to the extent.
Array *sort_first(Call *call, Array *a, int dim, dim_t count, bool ascending, Array **positions);

// `count` elements of the ascending order from the rank `first`, found without sorting. `count` is
// at most 2.
Array *sort_ranks(Call *call, Array *a, int dim, dim_t first, dim_t count);

// The one or two middle elements of the ascending order, found without sorting.
Array *sort_middle(Call *call, Array *a, int dim);

// Element (.., k, ..) of the result is element (.., positions(.., k, ..), ..) of `a`, which may be
// of any type.
Array *take_along(Call *call, Array *a, int dim, Array *positions);

// The distinct values of a sorted array, as a column.
Array *distinct(Call *call, Array *sorted);
