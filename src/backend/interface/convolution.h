// The convolutions that a backend may override: see overrides.h.
#pragma once

#include "backend/interface/backend.h"
#include "backend/kernels/signal/convolve.kernel.h"

// The signal and filter have a stride of 1 along dimension 0.
typedef struct {
    af_dtype type;
    Shape dims;
    ConvolveParameters geometry;
    Layout out, signal, filter;
    // Where this has a buffer, the filter is separable: `filter` is a line of the taps along
    // dimension 0, and this of those along dimension 1.
    Layout second_filter;
} Convolution;

// Windows that slide along one dimension of an image. Tap k of window i lies at
// i * stride + k * dilation - padding, and counts as zero outside the image.
typedef struct {
    dim_t length; // of the image
    dim_t taps, stride, padding, dilation;
    dim_t count;
} Windows;

// A network's layer, on contiguous arrays: see ops/signal/layer.h.
typedef struct {
    af_dtype type;
    Windows along[2];
    dim_t channels, filters, images;
    Layout signal, filter, out;
} Layer;
