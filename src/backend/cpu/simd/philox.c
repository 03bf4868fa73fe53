// Uniform numbers from Philox, a block at a time.
#include "backend/cpu/simd/philox.h"

#ifdef __AVX2__
#include <immintrin.h>

// `philox` on four counters a vector, each word in the low half of a 64-bit lane. Compilers do not
// find this form, and shuffle around every multiplication.
INLINE void philox_vectors(__m256i *words, const __m256i *keys) {
    __m256i low = _mm256_mul_epu32(words[0], _mm256_set1_epi64x(PHILOX_FACTOR_0));
    __m256i high = _mm256_mul_epu32(words[2], _mm256_set1_epi64x(PHILOX_FACTOR_1));
    words[0] = _mm256_srli_epi64(high, 32) ^ (words[1] ^ keys[0]);
    words[1] = high;
    words[2] = _mm256_srli_epi64(low, 32) ^ (words[3] ^ keys[1]);
    words[3] = low;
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
            __m256i both = _mm256_blend_epi32(even[k], _mm256_slli_epi64(odd[k], 32), 0xAA);
            _mm256_storeu_si256((void *)&words[k][x], both);
        }
    }
}
#else
static void draw_block(uint32_t words[4][GPU_LANES], uint64_t counter, uint64_t seed) {
    for (int x = 0; x < GPU_LANES; x++, counter++) {
        uint32_t draw[4] = {(uint32_t)counter, (uint32_t)(counter >> 32), 0, 0};
        philox(draw, (uint32_t)seed, (uint32_t)(seed >> 32));
        for (int k = 0; k < 4; k++) words[k][x] = draw[k];
    }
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

const PhiloxLoops ISA_NAME(philox_loops) = {{
    [u8] = block_u8,
    [u16] = block_u16,
    [u32] = block_u32,
    [u64] = block_u64,
    [f16] = block_f16,
    [f32] = block_f32,
    [f64] = block_f64,
}};
