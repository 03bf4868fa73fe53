// One element of the product of a CSR matrix and a dense one.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t terms; // the dense matrix's rows
} SparseProductParameters;

KERNEL(sparse_product);

#else

// GCC's vectors only add spills to loops that are this short and this scattered.
SCALAR_LOOPS

#include "backend/kernels/support/field.h"

#define PARAMETERS SparseProductParameters
#define BUFFERS(X)                                                                                 \
    X(T, result)                                                                                   \
    X(const T, values) X(const int32_t, offsets) X(const int32_t, columns) X(const T, dense)

INLINE T NAME(term)(GLOBAL const T *values, GLOBAL const int32_t *columns, GLOBAL const T *b,
                    dim_t k) {
    return NAME(MULTIPLY)(values[k], b[columns[k]]);
}

// Short rows are bound by their branches, so terms go four at a time.
INLINE T NAME(run_sum)(GLOBAL const T *values, GLOBAL const int32_t *columns, GLOBAL const T *b,
                       dim_t k, dim_t end) {
    T sum = NAME(from_real)(0);
    for (; k + 4 <= end; k += 4) {
        T early =
            NAME(ADD)(NAME(term)(values, columns, b, k), NAME(term)(values, columns, b, k + 1));
        T late =
            NAME(ADD)(NAME(term)(values, columns, b, k + 2), NAME(term)(values, columns, b, k + 3));
        sum = NAME(ADD)(sum, NAME(ADD)(early, late));
    }
    if (k >= end) return sum;
    sum = NAME(ADD)(sum, NAME(term)(values, columns, b, k));
    if (k + 1 >= end) return sum;
    sum = NAME(ADD)(sum, NAME(term)(values, columns, b, k + 1));
    return k + 2 >= end ? sum : NAME(ADD)(sum, NAME(term)(values, columns, b, k + 2));
}

ELEMENT {
    GLOBAL const T *b = dense + y * p->terms;
    dim_t k = offsets[x], end = offsets[x + 1], run = 1024;
    T total = NAME(from_real)(0);
    if (end - k <= run) {
        total = NAME(run_sum)(values, columns, b, k, end);
    } else {
        // In runs, so that a large total does not swallow the later terms.
        for (; k < end; k += run)
            total = NAME(ADD)(total,
                              NAME(run_sum)(values, columns, b, k, end - k < run ? end : k + run));
    }
    result[i] = total;
}

#endif
