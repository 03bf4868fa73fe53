// Writes the positions of the set flags in one block, given how many there are and where they go.
// Types: u8
#include "backend/kernels/element.h"

#ifndef TYPE

typedef struct {
    dim_t block;
} WhereParameters;

KERNEL(where);

#else

#define PARAMETERS WhereParameters
#define BUFFERS(X)                                                                                 \
    X(uint32_t, positions) X(const T, flags) X(const uint32_t, counts) X(const uint32_t, offsets)

// Every position is written, and kept only if its flag is set: there is no branch to mispredict.
ELEMENT {
    dim_t next = offsets[i], end = next + counts[i];
    for (dim_t k = i * p->block; next < end; k++) {
        positions[next] = (uint32_t)k;
        next += flags[k] != 0;
    }
}

#endif
