// The types and parameters with which the image kernels are launched.
#pragma once

#include "backend/kernels/image/frame.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"

// The array must come from with_unit_stride or contiguous.
static inline Frame frame_of(const Array *a) { return (Frame){a->dims, a->layout.strides}; }

// A contiguous copy with zeros after its rows and columns.
static inline Array *extended(Call *call, Array *a, dim_t rows, dim_t columns) {
    return contiguous(
        call, pad(call, a, shape_of(0, 0, 0, 0), shape_of(rows, columns, 0, 0), AF_PAD_ZERO));
}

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
