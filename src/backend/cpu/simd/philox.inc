// Template: a block of uniform values of TYPE.
#include "backend/kernels/random/uniform.h"

static void NAME(block)(void *out, dim_t first, const UniformParameters *parameters) {
    uint32_t words[4][GPU_LANES];
    draw_block(words, parameters->counter + (uint64_t)first, parameters->seed);
    uint64_t mask = parameters->mask;
    INDEPENDENT for (int x = 0; x < GPU_LANES; x++) {
        uint32_t draw[4] = {words[0][x], words[1][x], words[2][x], words[3][x]};
        for (int k = 0; k < DRAWN; k++) {
            ((T *)out)[x + k * GPU_LANES] = NAME(uniform_value)(draw, k, mask);
        }
    }
}

#undef TYPE
