// Uniform numbers from Philox. A point is one draw, whose counter is its first value's position.
// Types: u8 u16 u32 u64 f16 f32 f64
#include "backend/kernels/random/uniform.h"
#include "backend/kernels/support/element.h"

#ifndef TYPE

KERNEL(philox);

#else

#define PARAMETERS UniformParameters
#define BUFFERS(X) X(T, out)

ELEMENT {
    dim_t first = y * GPU_LANES * DRAWN + x;
    uint64_t counter = p->counter + (uint64_t)first;
    uint32_t words[4] = {(uint32_t)counter, (uint32_t)(counter >> 32), 0, 0};
    philox(words, (uint32_t)p->seed, (uint32_t)(p->seed >> 32));
    NAME(write_draw)(out, p, words, first, GPU_LANES);
}

#endif
