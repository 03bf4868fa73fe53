// Scaling by powers of two, which changes no digit, to keep intermediate results in range.
// Arrays are f32, f64, c32 or c64.
#pragma once

#include "ops/core/elementwise.h"

// One element, of the real type that goes with that of `like`.
Array *real_number(Call *call, const Array *like, double value);

// The greater of the magnitudes of each element's parts, which cannot overflow.
Array *size_of_parts(Call *call, Array *a);

// The greatest of those along a dimension or EVERY_DIM, skipping NaN.
Array *peak(Call *call, Array *a, int dim);

// For each element of a real array, the normal power of two that takes it nearest to [1, 2).
static inline Array *unit_scale(Call *call, Array *a) { return unary(call, OP_UNIT_SCALE, a); }

Array *is_finite(Call *call, Array *a);

// Whether a magnitude is NaN, or is not 0 and lies within `margin` binades of an end of the normal
// range, or beyond.
Array *is_extreme(Call *call, Array *sizes, int margin);
