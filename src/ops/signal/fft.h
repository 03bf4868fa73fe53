// Discrete Fourier transforms over the first `rank` dimensions; the others are batches.
//
// `dims` is the shape in the signal's domain: the input is cut, or padded with zeros, to fit it.
// No transform is normalised, other than by `factor`. Types are f32, f64, c32 and c64.
#pragma once

#include "backend/common/array/array.h"
#include "backend/interface/fft.h"

// Complex results, from real or complex arrays.
Array *fft(Call *call, Array *a, int rank, Shape dims, double factor);
Array *inverse_fft(Call *call, Array *a, int rank, Shape dims, double factor);

// The first dims.n[0] / 2 + 1 rows of a real array's spectrum, which determine the rest.
Array *real_fft(Call *call, Array *a, int rank, Shape dims, double factor);

// The real array, `length` long in dimension 0, that has such a half spectrum.
Array *inverse_real_fft(Call *call, Array *half, int rank, dim_t length, double factor);
