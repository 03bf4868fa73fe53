// Uniform numbers from Philox, in the order of gpu/kernels/philox.kernel.h.
#pragma once

#include "backend/cpu/isa.h"
#include "backend/kernels/uniform.h"
#include "base/type.h"

// A block holds the values of GPU_LANES draws.
enum { PHILOX_BLOCK_BYTES = GPU_LANES * DRAW_BYTES };

typedef struct {
    // Makes the whole block whose first value has the position `first`.
    void (*block[TYPE_COUNT])(void *out, dim_t first, const UniformParameters *parameters);
} PhiloxLoops;

ISA_DECLARE(PhiloxLoops, philox_loops);
