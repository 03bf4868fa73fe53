// The primitives behind the random engines. See backend.h for the rules of primitives.
#pragma once

#include "backend/common/array/array.h"
#include "backend/interface/backend.h"
#include "backend/kernels/random/uniform.h"

// NATIVE_LANES, as the backend's kernels see it. It is part of what a seed means, not a tuning
// figure.
extern const dim_t backend_random_lanes;

// Fills a new array's memory with uniform values of `drawn`, an unsigned or real floating type.
void backend_philox(Call *call, const UniformParameters *parameters, af_dtype drawn, Array *out);

// The same for the bits that normal numbers are made from. The array holds whole draws.
void backend_philox_for_normal(Call *call, const UniformParameters *parameters, af_dtype drawn,
                               Array *out);

// Fills a new u32 array with the twister's next outputs, and moves the state past them.
void backend_twist(Call *call, uint32_t state[TWISTER_WORDS], Array *words);
