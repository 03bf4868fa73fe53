// Means, variances, covariance and correlation.
#pragma once

#include "backend/common/array/array.h"

// Values along a dimension, or along EVERY_DIM.
typedef struct {
    Array *values;
    int dim;
    af_dtype working; // what the functions below compute in
    af_dtype result;  // what to publish; they give the wider of the two
    // Null, or set by with_weights. The total is that of the weights times their scales, if any.
    // Subnormal weights need both.
    Array *weights, *weight_scales[2], *total_weight;
    bool unscaled; // for a first try, whose result is checked
} Sample;

// Without weights.
Sample sample_of(Call *call, Array *a, int dim);

// The weights are f32 or f64, and broadcast to the values. A value of weight 0 is left out.
Sample with_weights(Call *call, Sample s, Array *weights);

Array *mean_of(Call *call, Sample s);

// These divide by the count, or the total weight, less `correction`.
Array *variance_of(Call *call, Sample s, int correction);
Array *standard_deviation_of(Call *call, Sample s, int correction); // of a real sample

// These two take real samples of one shape and type, without weights.

// The products of the deviations from each sample's mean, averaged down each column.
Array *column_covariance(Call *call, Sample x, Sample y, int correction);

// Pearson's coefficient, of samples along EVERY_DIM.
double correlation(Call *call, Sample x, Sample y);
