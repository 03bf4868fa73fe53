// Finite differences.
#pragma once

#include "backend/common/array/array.h"

// Central differences of a floating-point array, and one-sided ones at the ends of `dim`.
Array *gradient(Call *call, Array *a, int dim);

// Forward differences of order 1 or 2. An empty column where `dim` is too short for any.
Array *differences(Call *call, Array *a, int dim, int order);
