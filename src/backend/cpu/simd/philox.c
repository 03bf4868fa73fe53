// Uniform numbers from Philox, a block at a time.
#include "backend/cpu/simd/philox.h"

#ifdef __AVX2__
#include <immintrin.h>

// Keeps the compiler from regrouping a result, which here lengthens each round or spills vectors.
INLINE __m256i settled(__m256i value) {
    __asm__("" : "+x"(value));
    return value;
}

// `philox` on four counters a vector, each word in the low half of a 64-bit lane. Compilers do not
// find this form, and shuffle around every multiplication.
INLINE void philox_vectors(__m256i *words, const __m256i *keys) {
    __m256i low = _mm256_mul_epu32(words[0], _mm256_set1_epi64x(PHILOX_FACTOR_0));
    __m256i high = _mm256_mul_epu32(words[2], _mm256_set1_epi64x(PHILOX_FACTOR_1));
    words[0] = _mm256_srli_epi64(high, 32) ^ settled(words[1] ^ keys[0]);
    words[1] = high;
    words[2] = _mm256_srli_epi64(low, 32) ^ settled(words[3] ^ keys[1]);
    words[3] = low;
}

INLINE __m256i words_joined(__m256i low, __m256i high) {
    return _mm256_blend_epi32(low, _mm256_slli_epi64(high, 32), 0xAA);
}

static void draw_block(uint32_t words[4][GPU_LANES], uint64_t counter, uint64_t seed) {
    __m256i keys[PHILOX_ROUNDS][2];
    for (uint32_t round = 0; round < PHILOX_ROUNDS; round++) {
        keys[round][0] = _mm256_set1_epi64x((uint32_t)seed + round * PHILOX_STEP_0);
        keys[round][1] = _mm256_set1_epi64x((uint32_t)(seed >> 32) + round * PHILOX_STEP_1);
    }
    for (int x = 0; x < GPU_LANES; x += 8) {
        __m256i a = _mm256_add_epi64(_mm256_set1_epi64x((int64_t)(counter + x)),
                                     _mm256_setr_epi64x(0, 2, 4, 6));
        __m256i b = _mm256_add_epi64(a, _mm256_set1_epi64x(1));
        __m256i even[4] = {a, _mm256_srli_epi64(a, 32)}, odd[4] = {b, _mm256_srli_epi64(b, 32)};
#pragma GCC unroll 10
        for (int round = 0; round < PHILOX_ROUNDS; round++) {
            philox_vectors(even, keys[round]);
            philox_vectors(odd, keys[round]);
        }
        for (int k = 0; k < 4; k++) {
            _mm256_storeu_si256((void *)&words[k][x], words_joined(even[k], odd[k]));
        }
    }
}

// A round of one vector leaves the multipliers idle for as long as a second takes.
enum { LANES = 4, VECTORS = 2, CHAINS = VECTORS * LANES };

// The first lane goes last, since all may have one place.
INLINE void store_links(Draw *to, const __m256i *words, const Walk *walk) {
    __m256i front =
        walk->wide ? words_joined(words[1], words[0]) : words_joined(words[0], words[1]);
    __m256i back = walk->wide ? words_joined(words[3], words[2]) : words_joined(words[2], words[3]);
    _mm256_storeu2_m128i((void *)(to + 3 * walk->apart), (void *)(to + walk->apart),
                         _mm256_unpackhi_epi64(front, back));
    front = _mm256_unpacklo_epi64(front, back);
    _mm_storeu_si128((void *)(to + 2 * walk->apart), _mm256_extracti128_si256(front, 1));
    _mm_storeu_si128((void *)to, _mm256_castsi256_si128(front));
}

// With `together`, the walks share their places, and so their keys.
INLINE void follow_chains(Walk walk, Draw *links, bool together) {
    __m256i words[VECTORS][4], keys[VECTORS][2];
    for (int v = 0; v < VECTORS; v++) {
        const Draw *d = links + v * LANES;
        for (int k = 0; k < 4; k++)
            words[v][k] =
                _mm256_setr_epi64x(d[0].words[k], d[1].words[k], d[2].words[k], d[3].words[k]);
        for (int k = 0; k < 2; k++) {
            uint64_t each[LANES];
            for (int lane = 0; lane < LANES; lane++)
                each[lane] = link_key(walk.seed, k, walk.place + (v * LANES + lane) * walk.apart);
            keys[v][k] = _mm256_loadu_si256((const void *)each);
        }
    }
    for (Draw *to = walk.out + walk.place, *end = to + walk.count; to < end; to++) {
#pragma GCC unroll 10
        for (int round = 0; round < PHILOX_ROUNDS; round++) {
#pragma GCC unroll 2
            for (int v = 0; v < VECTORS; v++) {
                if (round && !(together && v)) {
                    keys[v][0] = settled(keys[v][0] + _mm256_set1_epi64x(PHILOX_STEP_0));
                    keys[v][1] = settled(keys[v][1] + _mm256_set1_epi64x(PHILOX_STEP_1));
                }
                philox_vectors(words[v], keys[together ? 0 : v]);
            }
        }
        if (walk.stored && !together) store_links(to + LANES * walk.apart, words[1], &walk);
        if (walk.stored) store_links(to, words[0], &walk);
    }
    for (int v = 0; v < VECTORS; v++) {
        for (int k = 0; k < 4; k++) {
            uint64_t each[LANES];
            _mm256_storeu_si256((void *)each, words[v][k]);
            for (int lane = 0; lane < LANES; lane++)
                links[v * LANES + lane].words[k] = (uint32_t)each[lane];
        }
    }
}

static void follow(const Walk *walk, Draw *links) {
    if (walk->apart) follow_chains(*walk, links, false);
    else follow_chains(*walk, links, true);
}
#else
static void draw_block(uint32_t words[4][GPU_LANES], uint64_t counter, uint64_t seed) {
    for (int x = 0; x < GPU_LANES; x++, counter++) {
        uint32_t draw[4] = {(uint32_t)counter, (uint32_t)(counter >> 32), 0, 0};
        philox(draw, (uint32_t)seed, (uint32_t)(seed >> 32));
        for (int k = 0; k < 4; k++) words[k][x] = draw[k];
    }
}

enum { CHAINS = 2 };

static void follow(const Walk *shared, Draw *links) {
    const Walk walk = *shared;
    Draw a = links[0], b = links[1];
    for (dim_t i = walk.place; i < walk.place + walk.count; i++) {
        a = next_link(a, walk.seed, i);
        b = next_link(b, walk.seed, i + walk.apart);
        if (!walk.stored) continue;
        walk.out[i + walk.apart] = draw_as_stored(b, walk.wide);
        walk.out[i] = draw_as_stored(a, walk.wide);
    }
    links[0] = a;
    links[1] = b;
}
#endif

// NOLINTBEGIN(bugprone-suspicious-include, readability-duplicate-include)
#define TYPE u8
#include "backend/cpu/simd/philox.inc"
#define TYPE u16
#include "backend/cpu/simd/philox.inc"
#define TYPE u32
#include "backend/cpu/simd/philox.inc"
#define TYPE u64
#include "backend/cpu/simd/philox.inc"
#define TYPE f16
#include "backend/cpu/simd/philox.inc"
#define TYPE f32
#include "backend/cpu/simd/philox.inc"
#define TYPE f64
#include "backend/cpu/simd/philox.inc"
// NOLINTEND(bugprone-suspicious-include, readability-duplicate-include)

const PhiloxLoops ISA_NAME(philox_loops) = {
    {
        [u8] = block_u8,
        [u16] = block_u16,
        [u32] = block_u32,
        [u64] = block_u64,
        [f16] = block_f16,
        [f32] = block_f32,
        [f64] = block_f64,
    },
    CHAINS,
    follow,
};
