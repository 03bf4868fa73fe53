// Loops that convert between f16 and f32 by F16C or NEON, with the bits of
// kernels/support/half.h, except that a signalling NaN widens to a quiet one.
#include "backend/cpu/simd/loops.h"
#include "backend/cpu/simd/vector.h"

// An operand that does not move comes as one block, so its step does not matter.
static void widen_halves(void *result, const Value *first, const Value *second, const Value *third,
                         int blocks, const char *ahead) {
    const uint16_t *in = first->data;
    float *out = result;
#pragma GCC unroll 4
    for (int i = 0; i < blocks * BLOCK; i += 8) {
#ifdef __aarch64__
        float16x8_t halves = vreinterpretq_f16_u16(vld1q_u16(in + i));
        vst1q_f32(out + i, vcvt_f32_f16(vget_low_f16(halves)));
        vst1q_f32(out + i + 4, vcvt_high_f32_f16(halves));
#else
        _mm256_storeu_ps(out + i, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(in + i))));
#endif
    }
}

// The two minima take a NaN of either sign to one without a payload.
static void narrow_to_halves(void *result, const Value *first, const Value *second,
                             const Value *third, int blocks, const char *ahead) {
    const float *in = first->data;
    uint16_t *out = result;
#ifdef __aarch64__
    for (int i = 0; i < blocks * BLOCK; i += 8) {
        float16x8_t both =
            vcvt_high_f16_f32(vcvt_f16_f32(vld1q_f32(in + i)), vld1q_f32(in + i + 4));
        int16x8_t halves = vminq_s16(vreinterpretq_s16_f16(both), vdupq_n_s16(0x7E00));
        vst1q_u16(out + i, vminq_u16(vreinterpretq_u16_s16(halves), vdupq_n_u16(0xFE00)));
    }
#else
#pragma GCC unroll 2
    for (int i = 0; i < blocks * BLOCK; i += 16) {
        __m256i halves = _mm256_setr_m128i(
            _mm256_cvtps_ph(_mm256_loadu_ps(in + i), _MM_FROUND_TO_NEAREST_INT),
            _mm256_cvtps_ph(_mm256_loadu_ps(in + i + 8), _MM_FROUND_TO_NEAREST_INT));
        halves = _mm256_min_epi16(halves, _mm256_set1_epi16(0x7E00));
        halves = _mm256_min_epu16(halves, _mm256_set1_epi16((int16_t)0xFE00));
        _mm256_storeu_si256((void *)(out + i), halves);
    }
#endif
}
