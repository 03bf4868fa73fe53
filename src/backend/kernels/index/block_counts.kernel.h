// Counts the set flags in one block.
// Types: u8
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t length, block;
} BlockCountsParameters;

KERNEL(block_counts);

#else

#define PARAMETERS BlockCountsParameters
#define BUFFERS(X) X(uint32_t, sums) X(const T, flags)

ELEMENT {
    dim_t end = (i + 1) * p->block < p->length ? (i + 1) * p->block : p->length;
    uint16_t sum = 0; // a block is short, and narrow sums fill vectors better
    for (dim_t k = i * p->block; k < end; k++) sum += flags[k] != 0;
    sums[i] = sum;
}

#endif
