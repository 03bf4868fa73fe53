// Sorting and partitioning signed integers in AVX2 registers. `size` is an element's, 4 or 8 bytes,
// and like every count here it is a constant by the time the loops are unrolled.
#pragma once

#include <immintrin.h>

#include "backend/cpu/simd/sorter.h"

typedef __m256i Vector;

enum { MOST_ROWS = 16 };

INLINE Vector vector_load(const void *from) { return _mm256_loadu_si256(from); }
INLINE void vector_store(void *to, Vector v) { _mm256_storeu_si256(to, v); }

INLINE Vector vector_of(int64_t value, int size) {
    return size == 4 ? _mm256_set1_epi32((int32_t)value) : _mm256_set1_epi64x(value);
}

INLINE Vector vector_greater(Vector a, Vector b, int size) {
    return size == 4 ? _mm256_cmpgt_epi32(a, b) : _mm256_cmpgt_epi64(a, b);
}

// The first `count` elements, which may be none, and the greatest value after them.
INLINE Vector vector_load_some(const void *from, dim_t count, int size) {
    Vector inside = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)count * (size / 4)),
                                       _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    Vector filler = vector_of(size == 4 ? INT32_MAX : INT64_MAX, size);
    return _mm256_maskload_epi32(from, inside) | _mm256_andnot_si256(inside, filler);
}

// Leaves the lesser of each pair of lanes in *a.
INLINE void exchange(Vector *a, Vector *b, int size) {
    Vector x = *a, y = *b;
    if (size == 4) {
        *a = _mm256_min_epi32(x, y);
        *b = _mm256_max_epi32(x, y);
    } else {
        __m256d swap = (__m256d)_mm256_cmpgt_epi64(x, y);
        *a = (Vector)_mm256_blendv_pd((__m256d)x, (__m256d)y, swap);
        *b = (Vector)_mm256_blendv_pd((__m256d)y, (__m256d)x, swap);
    }
}

// Lane i takes lane i ^ bits.
INLINE Vector lanes_crossed(Vector v, int bits, int size) {
    int words = bits * size / 4;
    if (words == 6) return _mm256_permute4x64_epi64(v, 0x1B);
    if (words & 4) v = _mm256_permute2x128_si256(v, v, 1);
    if (words % 4 == 1) return _mm256_shuffle_epi32(v, 0xB1);
    if (words % 4 == 2) return _mm256_shuffle_epi32(v, 0x4E);
    return words % 4 == 3 ? _mm256_shuffle_epi32(v, 0x1B) : v;
}

// `set` in the lanes whose number has the bit, and `clear` in the others.
INLINE Vector lanes_mixed(Vector clear, Vector set, int bit, int size) {
    if (bit * size == 4) return _mm256_blend_epi32(clear, set, 0xAA);
    if (bit * size == 8) return _mm256_blend_epi32(clear, set, 0xCC);
    return _mm256_blend_epi32(clear, set, 0xF0);
}

// The steps of a bitonic merge between rows, from 2^(levels - 1) apart down to neighbours.
INLINE void merge_rows(Vector *v, int rows, int levels, int size) {
    UNROLLED for (int level = levels - 1; level >= 0; level--) {
        UNROLLED for (int i = 0; i < rows; i++) {
            if (!(i >> level & 1)) exchange(&v[i], &v[i | 1 << level], size);
        }
    }
}

// A bitonic sort of 2^depth vectors. It ranks elements down the rows first, so that most steps need
// no shuffle, and transposes at the end.
INLINE void sort_vectors(Vector *v, int depth, int size) {
    const int rows = 1 << depth, lane_bits = size == 4 ? 3 : 2;
    UNROLLED for (int level = 0; level < depth; level++) {
        UNROLLED for (int i = 0; i < rows; i++) {
            if (!(i >> level & 1)) exchange(&v[i], &v[i ^ ((2 << level) - 1)], size);
        }
        merge_rows(v, rows, level, size);
    }
    UNROLLED for (int level = 0; level < lane_bits; level++) {
        int half = 1 << level, mirror = 2 * half - 1;
        UNROLLED for (int i = 0; i < rows / 2; i++) {
            Vector low = v[i], high = lanes_crossed(v[rows - 1 - i], mirror, size);
            exchange(&low, &high, size);
            v[i] = lanes_mixed(low, high, half, size);
            v[rows - 1 - i] = lanes_crossed(lanes_mixed(high, low, half, size), mirror, size);
        }
        UNROLLED for (int inner = level - 1; inner >= 0; inner--) {
            UNROLLED for (int i = 0; i < rows; i++) {
                Vector low = v[i], high = lanes_crossed(v[i], 1 << inner, size);
                exchange(&low, &high, size);
                v[i] = lanes_mixed(low, high, 1 << inner, size);
            }
        }
        merge_rows(v, rows, depth, size);
    }
    UNROLLED for (int round = 0; round < depth; round++) {
        Vector next[MOST_ROWS];
        UNROLLED for (int i = 0; i < rows / 2; i++) {
            Vector a = v[i], b = v[i + rows / 2];
            Vector low = size == 4 ? _mm256_unpacklo_epi32(a, b) : _mm256_unpacklo_epi64(a, b);
            Vector high = size == 4 ? _mm256_unpackhi_epi32(a, b) : _mm256_unpackhi_epi64(a, b);
            next[2 * i] = _mm256_permute2x128_si256(low, high, 0x20);
            next[2 * i + 1] = _mm256_permute2x128_si256(low, high, 0x31);
        }
        UNROLLED for (int i = 0; i < rows; i++) v[i] = next[i];
    }
}

// Sorts `count` elements, which fit in 2^depth vectors, into whole vectors at `to`.
INLINE void sort_padded(void *to, const void *from, dim_t count, int depth, int size) {
    Vector v[MOST_ROWS];
    const int vectors = 1 << depth;
    UNROLLED for (int i = 0; i < vectors; i++) {
        const Vector *row = (const Vector *)from + i;
        bool whole = depth > 1 && i < 1 << (depth - 1); // or fewer rows would have done
        v[i] = whole ? vector_load(row) : vector_load_some(row, count - i * 32 / size, size);
    }
    sort_vectors(v, depth, size);
    UNROLLED for (int i = 0; i < vectors; i++) vector_store((Vector *)to + i, v[i]);
}

// Of the first `bytes` of `v`, appends the elements above the pivot below *high and the others
// above *low. Writes a whole vector at each end, so those must be the same place or not overlap.
INLINE void partition_vector(char **low, char **high, Vector v, Vector pivot, int bytes, int size) {
    unsigned above = (unsigned)_mm256_movemask_ps((__m256)vector_greater(v, pivot, size));
    if (bytes < 32) above &= (1U << bytes / 4) - 1;
    Vector order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&partition_orders[above]));
    v = _mm256_permutevar8x32_epi32(v, order);
    vector_store(*low, v);
    vector_store(*high - 32, v);
    dim_t moved = 4 * __builtin_popcountll(above);
    *high -= moved;
    *low += bytes - moved;
}
