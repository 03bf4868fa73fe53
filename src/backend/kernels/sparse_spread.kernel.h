// Adds one whole column of the product of a COO matrix and a dense one to the result. On a
// processor, this is faster than first sorting the entries into rows.
// Types: f64 c64
#include "backend/kernels/element.h"

#ifndef TYPE

typedef struct {
    dim_t rows, terms, entries;
} SparseSpreadParameters;

KERNEL(sparse_spread);

#else

#include "backend/kernels/field.h"

#define PARAMETERS SparseSpreadParameters
#define BUFFERS(X)                                                                                 \
    X(T, result)                                                                                   \
    X(const T, values) X(const int32_t, rows) X(const int32_t, columns) X(const T, dense)

ELEMENT {
    GLOBAL T *c = result + i * p->rows;
    GLOBAL const T *b = dense + i * p->terms;
    for (dim_t k = 0; k < p->entries; k++)
        c[rows[k]] = NAME(plus_product)(c[rows[k]], values[k], b[columns[k]]);
}

#endif
