// Convolution over the first `rank` dimensions, with zeros outside the signal.
//
// The other dimensions are batches, along which signal and filter must be equal or one must be 1.
// Both have one type, which the result keeps: f32, f64, c32 or c64, or u64 where the sum is direct.
// Neither may be empty.
#pragma once

#include "backend/common/array/array.h"

// Which part of the full convolution is wanted, for a signal of n and a filter of k elements.
typedef enum {
    CONVOLVE_FULL,   // n + k - 1
    CONVOLVE_SAME,   // n, from position k / 2
    CONVOLVE_VALID,  // n - k + 1, from position k - 1: no zeros are involved
    CONVOLVE_CAUSAL, // the first n
} ConvolvePart;

// AF_CONV_SPATIAL sums directly, AF_CONV_FREQ multiplies spectra, AF_CONV_AUTO does the faster
// where they agree but for rounding. `digits` is 0, or else both arrays hold whole numbers, whose
// products have at most so many binary digits, and whose sums must round to the exact ones.
Array *convolve(Call *call, Array *signal, Array *filter, int rank, ConvolvePart part,
                af_conv_domain domain, int digits);

// Convolves along dimension 0 with one vector and along dimension 1 with another, directly.
Array *convolve_separable(Call *call, Array *signal, Array *along_0, Array *along_1,
                          ConvolvePart part);

// The same, to a contiguous array of the result's shape that the caller has made, or a view of one.
void convolve_separable_into(Call *call, Array *out, Array *signal, Array *along_0, Array *along_1,
                             ConvolvePart part);
