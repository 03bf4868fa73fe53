// Uniform numbers from Philox, in the order of gpu/kernels/philox.kernel.h.
#pragma once

#include "backend/cpu/isa.h"
#include "backend/kernels/random/uniform.h"
#include "base/type.h"

// A block holds the values of GPU_LANES draws.
enum { PHILOX_BLOCK_BYTES = GPU_LANES * DRAW_BYTES };

typedef struct {
    uint32_t words[4];
} Draw;

// A chain is a sequence of draws, each of which is the counter of the next, under a key that runs
// on. A walk takes `count` draws along several at once: the first from `place`, and each of the
// others from `apart` places further on.
typedef struct {
    Draw *out; // by place; where the walks share their places, it gets the draws of the first
    uint64_t seed;
    dim_t place, apart, count;
    bool stored, wide;
} Walk;

INLINE uint32_t link_key(uint64_t seed, int half, dim_t place) {
    uint32_t step = half ? PHILOX_STEP_1 : PHILOX_STEP_0;
    return (uint32_t)(seed >> 32 * half) + (uint32_t)place * (PHILOX_ROUNDS - 1) * step;
}

// The draw at `place` in a chain, from the one before.
INLINE Draw next_link(Draw link, uint64_t seed, dim_t place) {
    philox(link.words, link_key(seed, 0, place), link_key(seed, 1, place));
    return link;
}

// In a `wide` number the first word is the high one. This also turns a stored draw back.
INLINE Draw draw_as_stored(Draw draw, bool wide) {
    const uint32_t *w = draw.words;
    return wide ? (Draw){{w[1], w[0], w[3], w[2]}} : draw;
}

typedef struct {
    // Makes the whole block whose first value has the position `first`.
    void (*block[TYPE_COUNT])(void *out, dim_t first, const UniformParameters *parameters);

    // Moves on `ways` links, each the draw before its walk's first.
    int ways;
    void (*follow)(const Walk *walk, Draw *links);
} PhiloxLoops;

ISA_DECLARE(PhiloxLoops, philox_loops);
