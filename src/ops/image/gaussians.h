// Gaussian kernels in two dimensions, and the difference of Gaussians.
#pragma once

#include "backend/common/array/array.h"

// f32. The sigmas are as for `gaussian`.
Array *gaussian_kernel(Call *call, dim_t rows, dim_t columns, double row_sigma,
                       double column_sigma);

// Real images blurred over one radius, less the same blurred over the other.
Array *difference_of_gaussians(Call *call, Array *a, dim_t radius1, dim_t radius2);
