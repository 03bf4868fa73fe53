// Values between the points of a grid.
#pragma once

#include "backend/common/array/array.h"

// Where to sample along `dim`, on which grid point i lies at start + i * step.
typedef struct {
    Array *positions; // of the grid's real type
    int dim;
    double start, step;
} SampledAxis;

// Samples a floating-point grid along one or two different dimensions. The axes' positions have one
// shape, which along any other dimension is the grid's or 1. Empty if they or the grid are.
Array *interpolate(Call *call, Array *grid, int rank, const SampledAxis *axes,
                   af_interp_type method, float off_grid);
