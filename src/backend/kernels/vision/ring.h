// The ring of 16 pixels that FAST looks at, and what its three kernels share.
//
// They count pixels from (margin, margin) through the whole of each column, so that the first
// kernel is one long loop. Positions from the `inner`-th of a column on are in the margins.
#ifndef KERNELS_RING_H
#define KERNELS_RING_H

#include "backend/kernels/vision/features.h"

#define RING_RADIUS 3

typedef struct {
    dim_t rows, inner, length;
    float threshold;
    int32_t arc;
} RingParameters;

INLINE dim_t ring_offset(int k, dim_t rows) {
    const int sine[16] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    return sine[k & 15] + sine[(k + 4) & 15] * rows;
}

#endif
