// Images on the host, for the plain loops that the image functions are compared with.
#pragma once

#include "support/support.h"

typedef struct {
    Dims dims;
    Number *values;
    af_array array;
} Image;

static inline Image image_of(af_dtype type, Dims dims, Number *values) {
    return (Image){dims, values, make(type, dims, values)};
}

// Random pixels that the type holds exactly, negative too where it can be.
static inline Image random_image(af_dtype type, Dims dims) {
    bool negative = is_signed_type(type) || is_floating_type(type);
    return image_of(
        type, dims,
        random_numbers(type, count_of(dims), negative ? -100 : 0, type == b8 ? 2 : 120));
}

static inline Number *blank(Dims dims) { return scratch(sizeof(Number) * (size_t)count_of(dims)); }

static inline bool is_inside(Image image, dim_t x, dim_t y) {
    return x >= 0 && y >= 0 && x < image.dims.n[0] && y < image.dims.n[1];
}

// A pixel of the image that holds the point `at`; 0 outside.
static inline double pixel(Image image, Dims at, dim_t x, dim_t y) {
    if (!is_inside(image, x, y)) return 0;
    return (double)creall(image.values[position_of(image.dims, DIMS(x, y, at.n[2], at.n[3]))]);
}

static inline double clamped_pixel(Image image, Dims at, dim_t x, dim_t y) {
    return pixel(image, at, (dim_t)fmin(fmax((double)x, 0), (double)image.dims.n[0] - 1),
                 (dim_t)fmin(fmax((double)y, 0), (double)image.dims.n[1] - 1));
}

static inline dim_t mirrored(dim_t at, dim_t extent) {
    while (extent > 1 && (at < 0 || at >= extent)) at = at < 0 ? -at : 2 * (extent - 1) - at;
    return extent > 1 ? at : 0;
}

static inline double mirrored_pixel(Image image, Dims at, dim_t x, dim_t y) {
    return pixel(image, at, mirrored(x, image.dims.n[0]), mirrored(y, image.dims.n[1]));
}

// On the CPU, rows enough for several of the runs that its kernels cut a column into.
static inline dim_t tall(af_dtype type) {
    return at_full_size() ? (size_of(type) == 1 ? 2100 : 1100) : 13;
}

static inline af_dtype real_result(af_dtype type) { return type == f64 ? f64 : f32; }
