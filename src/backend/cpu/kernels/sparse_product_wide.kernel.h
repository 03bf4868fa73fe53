// Finds a strip of one row at each point.
// Types: f32 f64 c32 c64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH {
    launch->range.n[0] = DIVIDE_UP(launch->range.n[0] * type_size(launch->type), SHORT_STRIP);
    return true;
}

#else

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(SHORT_STRIP), AHEAD = 16 };
    int count = strip_count(STRIP, x * STRIP, p->width);
    T *totals = result + y * p->width + x * STRIP;
    dim_t first = offsets[y], end = offsets[y + 1], k = first;
    do {
        LINED_UP T sums[STRIP];
        EACH_LANE (j, count) sums[j] = NAME(from_real)(0);
        for (dim_t stop = end - k < SPARSE_RUN ? end : k + SPARSE_RUN; k < stop; k++) {
            const T *b = dense + columns[k] * p->width + x * STRIP;
            __builtin_prefetch(dense + columns[k + AHEAD < p->entries ? k + AHEAD : k] * p->width +
                               x * STRIP);
            T value = values[k];
            EACH_LANE (j, count) sums[j] = NAME(plus_product)(sums[j], value, b[j]);
        }
        bool later = k - first > SPARSE_RUN;
        EACH_LANE (j, count) totals[j] = later ? NAME(ADD)(totals[j], sums[j]) : sums[j];
    } while (k < end);
}

#endif
