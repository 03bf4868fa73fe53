// Launching the kernels that work on strips of pixels: see kernels/support/strip.h.
#pragma once

#include "backend/kernels/support/strip.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"

// `bytes` is what the kernel gives to STRIP_OF.
static inline dim_t strip_length(af_dtype type, int bytes) {
    return backend_id == AF_BACKEND_CPU ? bytes / type_size(type) : 1;
}

// A point for each strip of `dims`. `cost` is that of one pixel.
static inline Launch launch_strips(const Kernel *kernel, af_dtype type, Shape dims, int bytes,
                                   dim_t cost) {
    dim_t strip = strip_length(type, bytes);
    return launch_of(kernel, type, shape_with(dims, 0, DIVIDE_UP(dims.n[0], strip)),
                     cost * MINIMUM(strip, dims.n[0]));
}

// The array must come from with_unit_stride or contiguous.
static inline Frame frame_of(const Array *a) { return (Frame){a->dims, a->layout.strides}; }

// A number as a kernel's parameter of this type.
static inline uint64_t parameter_of(af_dtype type, double value) {
    return scalar_from_double(type, value).u64;
}

// The type of results that are not integers: f64 stays, and all else becomes f32.
static inline af_dtype real_result_type(af_dtype type) { return type == f64 ? f64 : f32; }

// The type to compute in where every value of `type` should stay exact, if the device allows.
static inline af_dtype exact_real_type(const Call *call, af_dtype type) {
    bool wide = type != f32 && type_size(type) >= 4;
    return wide && backend_device(call->device)->has_double ? f64 : f32;
}

// A type that holds every value of `type`, among the few that the kernels which compare pixels
// have.
static inline af_dtype ordering_type(af_dtype type) {
    return type == b8 ? u8 : type == s8 ? s16 : type == u32 ? s64 : type_computed(type);
}
