// Adds the entries of one row of a CSR matrix, or one column of a CSC matrix, to a dense matrix.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t line_stride, index_stride;
} SparseFillParameters;

KERNEL(sparse_fill);

#else

#include "backend/kernels/support/operations.h"

#define PARAMETERS SparseFillParameters
#define BUFFERS(X)                                                                                 \
    X(T, dense) X(const T, values) X(const int32_t, offsets) X(const int32_t, indices)

ELEMENT {
    for (dim_t k = offsets[i]; k < offsets[i + 1]; k++) {
        GLOBAL T *element = dense + i * p->line_stride + indices[k] * p->index_stride;
        *element = NAME(ADD)(*element, values[k]);
    }
}

#endif
