// Measures a block of samples at each point, where a block is a strip. The queries come first in
// the range, so that a strip stays in the cache for them all.
// Types: f32 f64 s32 u32 s64 u64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH {
    const DistanceParameters *p = launch->parameters;
    in_strips(launch, SHORT_STRIP);
    launch->range = shape_swapped(launch->range, 0, 1);
    return p->block * type_size(launch->type) == SHORT_STRIP;
}

#else

// `measure` is a constant wherever this is inlined.
INLINE void NAME(add_terms)(TOTAL *totals, const T *samples, const T *queries, dim_t features,
                            int measure) {
    for (dim_t feature = 0; feature < features; feature++, samples += STRIP_OF(SHORT_STRIP)) {
        T query = queries[feature];
        EACH_LANE (k, STRIP_OF(SHORT_STRIP)) totals[k] += NAME(term)(samples[k], query, measure);
    }
}

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(SHORT_STRIP) };
    samples += y * STRIP * p->features;
    queries += x * p->features;
    TOTAL totals[STRIP] = {0};
    if (p->distance == DISTANCE_ABSOLUTE)
        NAME(add_terms)(totals, samples, queries, p->features, DISTANCE_ABSOLUTE);
    else if (p->distance == DISTANCE_SQUARED)
        NAME(add_terms)(totals, samples, queries, p->features, DISTANCE_SQUARED);
    else if (IS_UNSIGNED && sizeof(T) == 4)
        NAME(add_terms)(totals, samples, queries, p->features, DISTANCE_HAMMING);
    int count = strip_count(STRIP, y * STRIP, p->samples);
    out += y * STRIP + x * p->samples;
    for (int k = 0; k < count; k++) out[k] = (T)totals[k];
}

#endif
