// Groups all the entries of a COO matrix by column, keeping their order: the counting sort of
// Gustavson (1978), which is many times faster than comparing.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t entries, columns;
} SparseCountingSortParameters;

KERNEL(sparse_counting_sort);

#else

#define PARAMETERS SparseCountingSortParameters
#define BUFFERS(X)                                                                                 \
    X(T, new_values)                                                                               \
    X(int32_t, new_rows)                                                                           \
    X(int32_t, offsets) X(const T, values) X(const int32_t, rows) X(const int32_t, columns)

ELEMENT {
    for (dim_t column = 0; column <= p->columns; column++) offsets[column] = 0;
    // Each column's cursor starts at its beginning, and so finishes as the next one's offset.
    int32_t *cursors = offsets + 1;
    for (dim_t k = 0; k < p->entries; k++) cursors[columns[k]]++;
    int32_t before = 0;
    for (dim_t column = 0; column < p->columns; column++) {
        int32_t count = cursors[column];
        cursors[column] = before;
        before += count;
    }
    for (dim_t k = 0; k < p->entries; k++) {
        int32_t place = cursors[columns[k]]++;
        new_values[place] = values[k];
        new_rows[place] = rows[k];
    }
}

#endif
