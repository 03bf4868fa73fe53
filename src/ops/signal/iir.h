// Filters with an infinite impulse response.
#pragma once

#include "backend/common/array/array.h"

// Filters `x` along dimension 0 with the transfer function b / a. The three have one floating-point
// type and are not empty. Their other dimensions are batches, which are equal or 1.
Array *iir_filter(Call *call, Array *b, Array *a, Array *x);
