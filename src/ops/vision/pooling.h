// Histograms of the gradients around keypoints, over the cells of one of three layouts.
#pragma once

#include "backend/common/array/array.h"
#include "backend/kernels/vision/octave.h"

typedef enum { POOL_ORIENTATIONS, POOL_SIFT, POOL_GLOH } PoolingKind;

// For kernels/vision/pool_gradients.kernel.h.
typedef struct {
    PoolingKind kind;
    Array *starts, *samples, *weights;
} Pooling;

// The bins of all the cells.
dim_t pooled_length(PoolingKind kind);

Pooling make_pooling(Call *call, PoolingKind kind);

// A column of histograms for each column of `keys`.
Array *pool(Call *call, const Pooling *pooling, Array *keys, Array *stack, const Octave *octave);
