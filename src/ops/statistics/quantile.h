// Quantiles of real arrays.
#pragma once

#include <af/statistics.h>

#include "backend/common/array/array.h"

typedef struct {
    dim_t count;
    const double *fractions; // each from 0 to 1
    afx_quantile_method method;
    bool omits_nan;
} Quantiles;

// The extent of `dim` must not be 0. In the result it is the count.
Array *quantiles_along(Call *call, Array *a, int dim, Quantiles wanted);
