// The distances from one query to a strip of samples. Integers wrap. The samples are stored strip
// by strip, with one feature of the whole strip together; a query's features are together.
// Types: f32 f64 s32 u32 s64 u64
#include "backend/kernels/support/strip.h"

#ifndef TYPE

typedef enum { DISTANCE_ABSOLUTE, DISTANCE_SQUARED, DISTANCE_HAMMING } Distance;

typedef struct {
    dim_t samples, features;
    dim_t strip_step, feature_step; // in the samples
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

#define EACH_FEATURE(term)                                                                         \
    for (dim_t feature = 0; feature < p->features; feature++, samples += p->feature_step) {        \
        T query = queries[feature];                                                                \
        EACH_LANE (k, STRIP) total[k] += (term);                                                   \
    }

// On the CPU the queries come first in the range, so that a strip stays in the cache for them all.
ELEMENT {
    enum { STRIP = STRIP_OF(SHORT_STRIP) };
    dim_t strip = STRIP == 1 ? x : y, which = STRIP == 1 ? y : x;
    samples += strip * p->strip_step;
    queries += which * p->features;
    TOTAL total[STRIP] = {0};
    if (p->distance == DISTANCE_ABSOLUTE) {
        EACH_FEATURE(NAME(gap)(samples[k], query))
    } else if (p->distance == DISTANCE_SQUARED) {
        EACH_FEATURE(((TOTAL)samples[k] - (TOTAL)query) * ((TOTAL)samples[k] - (TOTAL)query))
    } else {
#if IS_UNSIGNED
        if (sizeof(T) == 4) EACH_FEATURE(NAME(bits_set)((uint32_t)(samples[k] ^ query)))
#endif
    }
    int count = strip_count(STRIP, strip * STRIP, p->samples);
    out += strip * STRIP + which * p->samples;
    for (int k = 0; k < count; k++) out[k] = (T)total[k];
}

#endif
