// Means, variances, covariance and correlation.
#pragma once

#include "backend/common/array/array.h"

// Values along a dimension, or along EVERY_DIM.
typedef struct {
    Array *values;
    Array *weights; // null, or broadcasting to the values
    int dim;
    af_dtype working; // what the functions below compute in, and give
    af_dtype result;  // what to publish
} Sample;

// Without weights.
Sample sample_of(Call *call, Array *a, int dim);

Array *mean_of(Call *call, Sample s);

// Divides by the count, or the total weight, less `correction`.
Array *variance_of(Call *call, Sample s, int correction);

// These two take real samples of one shape and type, without weights.

// The products of the deviations from each sample's mean, averaged down each column.
Array *column_covariance(Call *call, Sample x, Sample y, int correction);

// Pearson's coefficient.
Array *correlation(Call *call, Sample x, Sample y);
