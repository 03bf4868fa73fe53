// Turns a block of counts into the sums of all counts before each, given the sum before the block.
// Types: u32
#include "backend/kernels/element.h"

#ifndef TYPE

typedef struct {
    dim_t length, block;
} BlockOffsetsParameters;

KERNEL(block_offsets);

#else

#define PARAMETERS BlockOffsetsParameters
#define BUFFERS(X) X(T, offsets) X(const T, counts) X(const T, before)

ELEMENT {
    T sum = before[i];
    for (dim_t k = i * p->block; k < (i + 1) * p->block && k < p->length; k++) {
        offsets[k] = sum;
        sum += counts[k];
    }
}

#endif
