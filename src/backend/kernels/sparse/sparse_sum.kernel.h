// Merges one row of two CSR matrices, adding the entries that share a column. Without `writing` it
// only puts their number in `offsets`, or -1 if the columns do not ascend.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t first_entries; // the second matrix's entries follow these
    dim_t rows;          // and its offsets follow the rows + 1 of the first
    int32_t writing;
} SparseSumParameters;

KERNEL(sparse_sum);

#else

#include "backend/kernels/support/operations.h"

#define PARAMETERS SparseSumParameters
#define BUFFERS(X)                                                                                 \
    X(T, sums)                                                                                     \
    X(int32_t, offsets)                                                                            \
    X(int32_t, sum_columns) X(const T, values) X(const int32_t, starts) X(const int32_t, columns)

ELEMENT {
    GLOBAL const int32_t *second = starts + p->rows + 1;
    dim_t a = starts[i], a_end = starts[i + 1];
    dim_t b = p->first_entries + second[i], b_end = p->first_entries + second[i + 1];
    int32_t place = p->writing ? offsets[i] - 1 : -1, last = -1, falls = 0;
    while (a < a_end || b < b_end) {
        int32_t left = a < a_end ? columns[a] : 0x7fffffff;
        int32_t right = b < b_end ? columns[b] : 0x7fffffff;
        int32_t from_left = left <= right, column = from_left ? left : right;
        dim_t k = b + (a - b) * from_left; // a branch here could not be predicted
        a += from_left;
        b += 1 - from_left;
        place += column != last;
        falls |= column < last;
        if (p->writing) {
            sums[place] = column == last ? NAME(ADD)(sums[place], values[k]) : values[k];
            sum_columns[place] = column;
        }
        last = column;
    }
    if (!p->writing) offsets[i] = falls ? -1 : place + 1;
}

#endif
