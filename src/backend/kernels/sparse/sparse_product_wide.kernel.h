// One element of the product of a CSR matrix and a dense one. The dense matrix and the result are
// held transposed, so that each entry meets neighbouring elements.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t width; // the dense matrix's columns
    dim_t entries;
} SparseProductWideParameters;

// Terms are summed in runs, so that a large total does not swallow the later ones.
enum { SPARSE_RUN = 256 };

KERNEL(sparse_product_wide);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS SparseProductWideParameters
#define BUFFERS(X)                                                                                 \
    X(T, result)                                                                                   \
    X(const T, values) X(const int32_t, offsets) X(const int32_t, columns) X(const T, dense)

ELEMENT {
    T total = NAME(from_real)(0);
    for (dim_t k = offsets[y], end = offsets[y + 1]; k < end;) {
        T sum = NAME(from_real)(0);
        for (dim_t stop = within(k + SPARSE_RUN, 0, end); k < stop; k++)
            sum = NAME(plus_product)(sum, values[k], dense[columns[k] * p->width + x]);
        total = NAME(ADD)(total, sum);
    }
    result[i] = total;
}

#endif
