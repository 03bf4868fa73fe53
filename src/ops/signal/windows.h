// The windows that slide over dimensions 0 and 1 of an array, as the columns or rows of a matrix.
// Taps, and windows, are counted along dimension 0 first. Dimensions 2 and 3 are batches.
#pragma once

#include "backend/common/array/array.h"
#include "backend/interface/convolution.h"

// Fills in the count: 0 if no window fits. Fails with AF_ERR_ARG on a number that is out of range,
// other than a negative padding.
Windows windows_along(Call *call, int dim, dim_t length, dim_t taps, dim_t stride, dim_t padding,
                      dim_t dilation);

Array *unwrap(Call *call, Array *images, const Windows along[2], bool as_columns);

// The adjoint: taps that lie on one pixel are added. No padding may be negative.
Array *wrap(Call *call, Array *windows, const Windows along[2], bool as_columns);
