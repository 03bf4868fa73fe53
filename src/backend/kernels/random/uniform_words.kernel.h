// Uniform numbers from words that a sequential generator has made. A point is one draw.
// Types: u8 u16 u32 u64 f16 f32 f64
#include "backend/kernels/random/uniform.h"
#include "backend/kernels/support/element.h"

#ifndef TYPE

KERNEL(uniform_words);

#else

#define PARAMETERS UniformParameters
#define BUFFERS(X) X(T, out) X(const uint32_t, source)

ELEMENT {
    uint32_t words[4] = {source[4 * i], source[4 * i + 1], source[4 * i + 2], source[4 * i + 3]};
    NAME(write_draw)(out, p, words, i * DRAWN, 1);
}

#endif
