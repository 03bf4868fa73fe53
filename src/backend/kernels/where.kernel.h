// Writes the positions of the set flags in one block, given where each block's positions end.
// Types: u8
#include "backend/kernels/element.h"

#ifndef TYPE

typedef struct {
    dim_t block;
} WhereParameters;

KERNEL(where);

#else

#define PARAMETERS WhereParameters
#define BUFFERS(X) X(uint32_t, positions) X(const T, flags) X(const uint32_t, ends)

// Every position is written, and kept only if its flag is set: there is no branch to mispredict.
ELEMENT {
    dim_t next = i ? ends[i - 1] : 0, end = ends[i];
    for (dim_t k = i * p->block; next < end; k++) {
        positions[next] = (uint32_t)k;
        next += flags[k] != 0;
    }
}

#endif
