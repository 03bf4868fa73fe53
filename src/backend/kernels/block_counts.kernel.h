// Adds up one block of flags or counts.
// Types: u8 u32
#include "backend/kernels/element.h"

#ifndef TYPE

typedef struct {
    dim_t length, block;
} BlockCountsParameters;

KERNEL(block_counts);

#else

#define PARAMETERS BlockCountsParameters
#define BUFFERS(X) X(uint32_t, sums) X(const T, counts)

ELEMENT {
    dim_t end = (i + 1) * p->block < p->length ? (i + 1) * p->block : p->length;
    uint32_t sum = 0;
    for (dim_t k = i * p->block; k < end; k++) sum += sizeof(T) == 1 ? counts[k] != 0 : counts[k];
    sums[i] = sum;
}

#endif
