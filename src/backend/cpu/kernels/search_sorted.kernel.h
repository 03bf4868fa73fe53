// Searches for a run of values in step, so that their reads overlap and no branch depends on them.
// Types: f32 f64 s32 u32 s64 u64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

enum { SEARCH_RUN = 64 };

OVERRIDE_LAUNCH {
    in_runs(launch, 0, SEARCH_RUN);
    return true;
}

#else

// The result for a NaN is not right.
INLINE void NAME(search_in_step)(uint32_t *out, const T *sorted, const T *values, uint32_t length,
                                 int count, bool right) {
    uint32_t firsts[SEARCH_RUN] = {0};
    for (uint32_t span = length; span; span = span > 1 ? span - span / 2 : 0) {
        const T *middles = sorted + span / 2;
        uint32_t step = MAXIMUM(span / 2, 1);
#pragma GCC unroll 4
        for (int k = 0; k < count; k++) {
            T element = middles[firsts[k]];
            firsts[k] += step & -(uint32_t)(right ? element <= values[k] : element < values[k]);
        }
    }
    memcpy(out, firsts, (size_t)count * sizeof *out);
}

OVERRIDE_ELEMENT {
    int count = strip_count(SEARCH_RUN, x * SEARCH_RUN, p->count);
    out += x * SEARCH_RUN;
    values += x * SEARCH_RUN;
    if (p->right) NAME(search_in_step)(out, sorted, values, (uint32_t)p->length, count, true);
    else NAME(search_in_step)(out, sorted, values, (uint32_t)p->length, count, false);
#if IS_FLOAT
    for (int k = 0; k < count; k++) {
        if (isnan(values[k])) out[k] = NAME(search)(sorted, p->length, values[k], p->right);
    }
#endif
}

#endif
