// Medians of real arrays that are not empty.
#pragma once

#include "backend/common/array/array.h"

// Of a floating-point type, unless the extent is 1.
Array *median_along(Call *call, Array *a, int dim);

double median_of_all(Call *call, Array *a);
