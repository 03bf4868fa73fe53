// A strip of one row of the product of a CSR matrix and a dense one. The dense matrix and the
// result are held transposed, so that each entry meets neighbouring elements.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/strip.h"

#ifndef TYPE

typedef struct {
    dim_t width; // the dense matrix's columns
    dim_t entries;
} SparseProductWideParameters;

KERNEL(sparse_product_wide);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS SparseProductWideParameters
#define BUFFERS(X)                                                                                 \
    X(T, result)                                                                                   \
    X(const T, values) X(const int32_t, offsets) X(const int32_t, columns) X(const T, dense)

ELEMENT {
    enum { STRIP = STRIP_OF(SHORT_STRIP), RUN = 256, AHEAD = 16 };
    int count = strip_count(STRIP, x * STRIP, p->width);
    GLOBAL T *totals = result + y * p->width + x * STRIP;
    // In runs, so that a large total does not swallow the later terms.
    dim_t first = offsets[y], end = offsets[y + 1], k = first;
    do {
        LINED_UP T sums[STRIP];
        EACH_LANE (j, count) sums[j] = NAME(from_real)(0);
        for (dim_t stop = end - k < RUN ? end : k + RUN; k < stop; k++) {
            GLOBAL const T *b = dense + columns[k] * p->width + x * STRIP;
            PREFETCH(dense + columns[k + AHEAD < p->entries ? k + AHEAD : k] * p->width +
                     x * STRIP);
            T value = values[k];
            EACH_LANE (j, count) sums[j] = NAME(plus_product)(sums[j], value, b[j]);
        }
        bool later = k - first > RUN;
        EACH_LANE (j, count) totals[j] = later ? NAME(ADD)(totals[j], sums[j]) : sums[j];
    } while (k < end);
}

#endif
