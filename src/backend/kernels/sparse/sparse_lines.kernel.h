// Converts, for one row or column of a sparse matrix, between its offset and the ascending list
// that gives the line of each entry.
// Types: s32
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t entries;
    int32_t compress; // whether the offset is the result
} SparseLinesParameters;

KERNEL(sparse_lines);

#else

#define PARAMETERS SparseLinesParameters
#define BUFFERS(X) X(T, offsets) X(T, lines)

ELEMENT {
    if (!p->compress) {
        for (T k = offsets[i], end = offsets[i + 1]; k < end; k++) lines[k] = (T)i;
        return;
    }
    dim_t low = 0, high = p->entries;
    while (low < high) {
        dim_t middle = (low + high) / 2;
        if (lines[middle] < i) low = middle + 1;
        else high = middle;
    }
    offsets[i] = (T)low;
}

#endif
