// Writes the positions of the set flags in one block, given where each block's positions end.
// Types: u8
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t length, block;
} WhereParameters;

KERNEL(where);

#else

#define PARAMETERS WhereParameters
#define BUFFERS(X) X(uint32_t, positions) X(const T, flags) X(const uint32_t, ends)

// Lists the set flags from the k-th on, in positions[next] up to positions[end]. Every position is
// written, and kept only if its flag is set: there is no branch to mispredict.
INLINE void NAME(list)(GLOBAL uint32_t *positions, GLOBAL const T *flags, dim_t k, dim_t next,
                       dim_t end) {
    for (; next < end; k++) {
        positions[next] = (uint32_t)k;
        next += flags[k] != 0;
    }
}

ELEMENT { NAME(list)(positions, flags, i * p->block, i ? ends[i - 1] : 0, ends[i]); }

#endif
