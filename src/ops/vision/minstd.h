// Park and Miller's generator, with the multiplier 48271, for draws that are the same in every run.
#pragma once

#include <stdint.h>

// A number below `count`. The state starts at 1.
static inline int64_t minstd_below(uint64_t *state, int64_t count) {
    const uint64_t modulus = 2147483647;
    *state = *state * 48271 % modulus;
    return (int64_t)(*state * (uint64_t)count / modulus);
}
