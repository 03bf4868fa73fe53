// The distance from sample x to query y. Integers wrap. The samples are stored block by block, with
// one feature of the whole block together; a query's features are together.
// Types: f32 f64 s32 u32 s64 u64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef enum { DISTANCE_ABSOLUTE, DISTANCE_SQUARED, DISTANCE_HAMMING } Distance;

typedef struct {
    dim_t samples, features;
    dim_t block; // samples; the last block is padded
    int32_t distance;
} DistanceParameters;

KERNEL(distance);

#else

#define PARAMETERS DistanceParameters
#define BUFFERS(X) X(T, out) X(const T, samples) X(const T, queries)

#undef TOTAL
#if IS_FLOAT
#define TOTAL T
INLINE T NAME(gap)(T a, T b) { return MATH(fabs)(a - b); }
#else
#define TOTAL WRAPPING
INLINE TOTAL NAME(gap)(T a, T b) { return (TOTAL)(a < b ? b : a) - (TOTAL)(a < b ? a : b); }
#endif

// Adds neighbouring fields of bits, which vectorises where a popcount instruction would not.
INLINE uint32_t NAME(bits_set)(uint32_t word) {
    word -= word >> 1 & 0x55555555U;
    word = (word & 0x33333333U) + (word >> 2 & 0x33333333U);
    return ((word + (word >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

// The Hamming distance is for u32 alone.
INLINE TOTAL NAME(term)(T sample, T query, int measure) {
    TOTAL difference = (TOTAL)sample - (TOTAL)query;
    if (measure == DISTANCE_SQUARED) return difference * difference;
#if IS_UNSIGNED
    if (measure == DISTANCE_HAMMING && sizeof(T) == 4)
        return NAME(bits_set)((uint32_t)(sample ^ query));
#endif
    return NAME(gap)(sample, query);
}

ELEMENT {
    dim_t first = x < p->block ? 0 : x / p->block * p->block;
    samples += first * p->features + (x - first);
    queries += y * p->features;
    TOTAL total = 0;
    for (dim_t feature = 0; feature < p->features; feature++)
        total += NAME(term)(samples[feature * p->block], queries[feature], p->distance);
    out[i] = (T)total;
}

#endif
