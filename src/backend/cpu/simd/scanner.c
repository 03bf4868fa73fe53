// The loops of scans, and of reductions by key.
#include "backend/cpu/simd/scanner.h"

#include <string.h>

#include "backend/cpu/simd/moves.h"

#ifdef __AVX2__
#include <immintrin.h>

// The running sums of four numbers, from the total in every lane of *total, which moves on.
INLINE __m256d sum_four(__m256d sums, __m256d *total) {
    __m256d before = *total;
    sums += (__m256d)_mm256_bslli_epi128((__m256i)sums, 8);
    __m256d pairs = _mm256_permute_pd(sums, 0xF), swapped = _mm256_permute2f128_pd(pairs, pairs, 1);
    sums += _mm256_blend_pd(_mm256_setzero_pd(), swapped, 0xC);
    *total += pairs + swapped;
    return before + sums;
}

// Sums most of a line of floats or doubles, four at a time so as not to wait for each addition, and
// says how much.
INLINE dim_t sum_floats(void *out, const void *in, dim_t length, double *total, bool single) {
    __m256d totals = _mm256_set1_pd(*total);
    dim_t k = 0;
    for (; k + 4 <= length; k += 4) {
        __m256d sums = sum_four(single ? _mm256_cvtps_pd(_mm_loadu_ps((const float *)in + k))
                                       : _mm256_loadu_pd((const double *)in + k),
                                &totals);
        if (single) _mm_storeu_ps((float *)out + k, _mm256_cvtpd_ps(sums));
        else _mm256_storeu_pd((double *)out + k, sums);
    }
    *total = totals[0];
    return k;
}
#endif

// The types that serve as WIDE come first.
// NOLINTBEGIN(bugprone-suspicious-include, readability-duplicate-include)
#define TYPE f64
#define WIDE f64
#include "backend/kernels/support/scanners.h"

#include "backend/cpu/simd/scanner.inc"
#define TYPE c64
#define WIDE c64
#include "backend/kernels/support/scanners.h"

#include "backend/cpu/simd/scanner.inc"
#define TYPE f32
#define WIDE f64
#include "backend/cpu/simd/scanner.inc"
#define TYPE c32
#define WIDE c64
#include "backend/cpu/simd/scanner.inc"
#define TYPE s32
#define WIDE s32
#include "backend/kernels/support/scanners.h"

#include "backend/cpu/simd/scanner.inc"
#define TYPE u32
#define WIDE u32
#include "backend/kernels/support/scanners.h"

#include "backend/cpu/simd/scanner.inc"
#define TYPE s64
#define WIDE s64
#include "backend/kernels/support/scanners.h"

#include "backend/cpu/simd/scanner.inc"
#define TYPE u64
#define WIDE u64
#include "backend/kernels/support/scanners.h"

#include "backend/cpu/simd/scanner.inc"
// NOLINTEND(bugprone-suspicious-include, readability-duplicate-include)

// The top bits of 64 bytes.
INLINE uint64_t top_bits(const uint8_t *flags) {
    uint64_t bits = 0;
#ifdef __AVX2__
    for (int i = 0; i < 64; i += 32)
        bits |=
            (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((const void *)(flags + i)))
            << i;
#else
    for (int i = 0; i < 64; i += 8) {
        uint64_t eight;
        memcpy(&eight, flags + i, sizeof eight);
        bits |= (eight & 0x8080808080808080) * 0x0002040810204081 >> 56 << i;
    }
#endif
    return bits;
}

#define COMPARE_NEIGHBOURS(type)                                                                   \
    for (dim_t k = 0; k < count; k++)                                                              \
    flags[k] = ((const type *)keys)[k] == ((const type *)keys)[k + 1] ? 0xFF : 0

static dim_t mark_changes(uint64_t *bits, const void *keys, dim_t count, int size) {
    uint8_t flags[RUN_CHUNK];
    if (size == 1) COMPARE_NEIGHBOURS(uint8_t);
    else if (size == 2) COMPARE_NEIGHBOURS(uint16_t);
    else if (size == 4) COMPARE_NEIGHBOURS(uint32_t);
    else COMPARE_NEIGHBOURS(uint64_t);
    memset(flags + count, 0xFF, (size_t)(RUN_CHUNK - count));
    dim_t changes = 0;
    for (dim_t word = 0; word < RUN_CHUNK / 64; word++) {
        bits[word] = ~top_bits(flags + 64 * word);
        changes += __builtin_popcountll(bits[word]);
    }
    return changes;
}

const Scanners ISA_NAME(scanners) = {{
                                         [f32] = {scan_f32, combine_f32, reduce_f32, join_f32},
                                         [f64] = {scan_f64, combine_f64, reduce_f64, join_f64},
                                         [c32] = {scan_c32, combine_c32, reduce_c32, join_c32},
                                         [c64] = {scan_c64, combine_c64, reduce_c64, join_c64},
                                         [s32] = {scan_s32, combine_s32, reduce_s32, join_s32},
                                         [u32] = {scan_u32, combine_u32, reduce_u32, join_u32},
                                         [s64] = {scan_s64, combine_s64, reduce_s64, join_s64},
                                         [u64] = {scan_u64, combine_u64, reduce_u64, join_u64},
                                     },
                                     mark_changes};
