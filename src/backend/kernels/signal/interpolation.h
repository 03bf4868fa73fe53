// What the interpolation kernels share.
#ifndef KERNELS_INTERPOLATION_H
#define KERNELS_INTERPOLATION_H

#include "backend/kernels/support/element.h"

typedef struct {
    Shape batch_strides;       // of the grid; 0 along the dimensions that are sampled
    Shape position_strides[2]; // 0 along a batch that shares them
    Shape dims;                // of the result
    dim_t lengths[2], strides[2];
    int32_t rank, method;
    float off_grid;
} InterpolateParameters;

#endif
