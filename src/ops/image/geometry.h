// Geometric transforms of images of any type, which fill dimensions 0 and 1 and are not empty.
#pragma once

#include "backend/common/array/array.h"

// Takes (row, column, 1) of an output pixel to those of its source, times a common factor.
typedef struct {
    float rows[3][3];
} Mapping;

typedef struct {
    const Mapping *mappings; // on the host
    dim_t batch[2];          // their numbers along dimensions 2 and 3: 1, or as in the result
    Shape dims;              // of the result
    af_interp_type method;
    bool rounds_in; // whether AF_INTERP_NEAREST reaches the first pixel from half a pixel outside
} Warp;

// Pixels whose source lies outside the image are 0.
Array *warp(Call *call, Array *a, const Warp *how);

// Output pixel i comes from i times the ratio of the extents.
Array *resize(Call *call, Array *a, dim_t rows, dim_t columns, af_interp_type method);
