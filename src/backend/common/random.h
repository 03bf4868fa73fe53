// The primitives behind the random engines. See backend.h for the rules of primitives.
#pragma once

#include "backend/common/array.h"
#include "backend/common/backend.h"
#include "backend/kernels/uniform.h"

// Fills a new array's memory with uniform values of `drawn`, an unsigned or real floating type.
void backend_philox(Call *call, const UniformParameters *parameters, af_dtype drawn, Array *out);

// Fills the memory that a launch of the normal kernel works on with Philox bits, and runs it.
void backend_philox_normal(Call *call, const UniformParameters *parameters, const Launch *normal);

// Fills a new u32 array with the twister's next outputs, and moves the state past them.
void backend_twist(Call *call, uint32_t state[TWISTER_WORDS], Array *words);
