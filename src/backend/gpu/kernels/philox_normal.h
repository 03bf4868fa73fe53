// Normal numbers straight from Philox. A thread is one draw, as in philox.kernel.h, whose values
// are each other's partners.
#include "backend/gpu/kernels/group.h"
#include "backend/kernels/random/normal.kernel.h"

#ifndef TYPE

typedef struct {
    uint64_t seed, counter;
} PhiloxNormalParameters;

#else

#define OPERANDS(X) X(T, out)
#define SIZE ((int)sizeof(T))

INLINE NAME(BITS) drawn_bits(const uint32_t *words, int k) {
    uint64_t bits = words[k * SIZE / 4] >> (k * SIZE % 4 * 8);
    return (NAME(BITS))(SIZE == 8 ? bits << 32 | words[(2 * k + 1) % 4] : bits);
}

RUN(PhiloxNormalParameters) {
    FIND_OPERANDS;
    const dim_t first = (dim_t)GROUP_ID * GPU_LANES * (16 / SIZE) + thread;
    const uint64_t counter = p.counter + (uint64_t)first;
    uint32_t words[4] = {(uint32_t)counter, (uint32_t)(counter >> 32), 0, 0};
    philox(words, (uint32_t)p.seed, (uint32_t)(p.seed >> 32));
    EACH (pair, 8 / SIZE) {
        NAME(write_pair)
        (out, first + 2 * pair * GPU_LANES, drawn_bits(words, 2 * pair),
         drawn_bits(words, 2 * pair + 1));
    }
}

#endif
