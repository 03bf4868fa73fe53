// The primitive behind the Mersenne engine. See backend.h for the rules of primitives.
#pragma once

#include "backend/common/array.h"
#include "backend/kernels/generators.h"

// Fills a new u32 array with the generator's next outputs, and moves the state past them.
void backend_twist(Call *call, uint32_t state[TWISTER_WORDS], Array *words);
