// Filters over a window of pixels. Images are real, fill dimensions 0 and 1, and may be empty.
// A window of n pixels reaches from n / 2 before its pixel.
#pragma once

#include "backend/common/array/array.h"
#include "backend/kernels/image/frame.h"

// The greatest or least pixel in a box of up to three dimensions, in time that grows with the
// logarithm of its sides. NaN, and what lies outside the array, are left out.
Array *morph_box(Call *call, Array *a, Shape box, bool greatest);

// The same over the positive elements of a mask.
Array *morph(Call *call, Array *a, Array *mask, bool greatest);

// A window of an even number of pixels gives the mean of the middle two.
Array *median_filter(Call *call, Array *a, dim_t rows, dim_t columns, Outside outside);

// The derivatives along dimensions 0 and 1, with a kernel of any odd size from 3.
void sobel(Call *call, Array *a, unsigned size, Array **dx, Array **dy);

Array *bilateral(Call *call, Array *a, double spatial_sigma, double chromatic_sigma);

// With `colour`, dimension 2 holds three channels.
Array *mean_shift(Call *call, Array *a, double spatial_sigma, double chromatic_sigma,
                  unsigned iterations, bool colour);

Array *diffuse(Call *call, Array *a, float timestep, double conductance, unsigned iterations,
               af_flux_function flux, af_diffusion_eq equation);

// A column of f32 or f64 that sums to 1. A sigma that is not positive means a quarter of the
// length.
Array *gaussian(Call *call, af_dtype type, dim_t length, double sigma);
