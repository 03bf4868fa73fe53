// Sums and products of whole arrays as numbers on the host, which have a double's range whatever
// the array's type.
#pragma once

#include "backend/common/array/array.h"

af_cdouble sum_of_all(Call *call, Array *a);
af_cdouble product_of_all(Call *call, Array *a);

// The sum of the products of two floating-point arrays of one shape and type.
af_cdouble dot_of_all(Call *call, Array *a, Array *b);
