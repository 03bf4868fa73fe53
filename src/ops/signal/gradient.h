// Slopes by finite differences.
#pragma once

#include "backend/common/array/array.h"

// Central differences of a floating-point array, and one-sided ones at the ends of `dim`.
Array *gradient(Call *call, Array *a, int dim);
