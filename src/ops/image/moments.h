// Raw moments of images, up to the first order in each direction.
#pragma once

#include "backend/common/array/array.h"

// A column of f32 or f64 for each real image, with an element for each bit of `moment`.
Array *image_moments(Call *call, Array *a, af_moment_type moment);
