// Reductions of parts of lines: runs of equal keys, ragged lines, and what is not NaN.
#pragma once

#include "backend/common/expression/expression.h"

// A floating-point array in the type of its sum, with `value` for each NaN. Others stay as they
// are.
Array *replace_nan(Call *call, Array *a, double value);

// Reduces each run of equal keys along `dim`, with a reducer that `scan` takes. `keys` is a vector
// as long as that dimension. *run_keys receives each run's key, as a column.
Array *reduce_by_key(Call *call, Reducer reducer, Array *keys, Array *a, int dim, Array **run_keys);

// `maximum` of the first `lengths` elements of each line, or of all where `lengths` is null.
Array *ragged_maximum(Call *call, Array *a, Array *lengths, int dim, Array **positions);
