// Uniform numbers from Threefry. A point is one draw, which takes two counters.
// Types: u8 u16 u32 u64 f16 f32 f64
#include "backend/kernels/random/uniform.h"
#include "backend/kernels/support/element.h"

#ifndef TYPE

KERNEL(threefry);

#else

#define PARAMETERS UniformParameters
#define BUFFERS(X) X(T, out)

ELEMENT {
    dim_t first = i / NATIVE_LANES * NATIVE_LANES * DRAWN + i % NATIVE_LANES;
    uint64_t counter = p->counter + (uint64_t)(NATIVE_LANES == 1 ? 2 * i : first);
    uint32_t words[4];
    threefry(words, counter, p->seed);
    threefry(words + 2, counter + (NATIVE_LANES == 1 ? 1 : NATIVE_LANES / 2 * DRAWN), p->seed);
    NAME(write_draw)(out, p, words, first, NATIVE_LANES);
}

#endif
