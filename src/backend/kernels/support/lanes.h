// Short loops of a fixed length inside one point's work.
#ifndef KERNELS_LANES_H
#define KERNELS_LANES_H

#include "backend/kernels/support/element.h"

#define LANE_COUNT 16

// EACH_OF_LANES has turns that do not depend on each other: one vector on a processor, and
// registers on a GPU. EACH_UNROLLED lets a processor vectorise across the points instead.
#ifdef DEVICE_CODE
#define EACH_OF_LANES(k) UNROLL for (int k = 0; k < LANE_COUNT; k++)
#define EACH_UNROLLED(k, count) UNROLL for (int k = 0; k < (count); k++)
#else
#define EACH_OF_LANES(k) _Pragma("omp simd") for (int k = 0; k < LANE_COUNT; k++)
#define EACH_UNROLLED(k, count) _Pragma("GCC unroll 16") for (int k = 0; k < (count); k++)
#endif

INLINE float sum_of_lanes(const float *lanes) {
    float quarters[4];
    for (int k = 0; k < 4; k++)
        quarters[k] = (lanes[k] + lanes[k + 8]) + (lanes[k + 4] + lanes[k + 12]);
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

#endif
