// Filters that smooth an image, most of them sparing its edges.
#include <string.h>

#include "backend/interface/backend.h"
#include "backend/kernels/image/bilateral.kernel.h"
#include "backend/kernels/image/diffuse.kernel.h"
#include "backend/kernels/image/mean_shift.kernel.h"
#include "ops/core/orientation.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/image/filters.h"
#include "ops/image/pixels.h"

// One and a half sigmas, but no further than it takes to cross a large image.
static dim_t radius_for(const Array *a, double sigma) {
    enum { ALWAYS_ALLOWED = 17 };
    dim_t furthest = MAXIMUM(MAXIMUM(a->dims.n[0], a->dims.n[1]), ALWAYS_ALLOWED);
    return (dim_t)fmin(fmax((float)(1.5 * sigma), 1), (double)furthest);
}

// What a squared unit adds to a Gaussian's exponent. It stays finite, so that zero units add zero.
static double exponent_per_square(double sigma) { return fmax(-0.5 / (sigma * sigma), -1e38); }

Array *bilateral(Call *call, Array *a, double spatial_sigma, double chromatic_sigma) {
    if (has_short_columns(a))
        return transpose(call, bilateral(call, transpose(call, a), spatial_sigma, chromatic_sigma));
    af_dtype type = real_result_type(a->type);
    a = with_unit_stride(call, cast(call, boolean_bytes(call, a, u8), type));
    Array *out = array_allocate(call, type, a->dims);
    dim_t radius = radius_for(a, spatial_sigma), side = MINIMUM(2 * radius + 1, 1024);
    BilateralParameters parameters = {frame_of(a), radius,
                                      parameter_of(type, -exponent_per_square(spatial_sigma)),
                                      parameter_of(type, -exponent_per_square(chromatic_sigma))};
    LAUNCH(call, launch_of(&kernel_bilateral, type, a->dims, side * side), parameters, out, a);
    return out;
}

Array *mean_shift(Call *call, Array *a, double spatial_sigma, double chromatic_sigma,
                  unsigned iterations, bool colour) {
    if (!array_elements(a)) return a;
    if (has_short_columns(a)) {
        return transpose(call, mean_shift(call, transpose(call, a), spatial_sigma, chromatic_sigma,
                                          iterations, colour));
    }
    af_dtype type = exact_real_type(call, a->type);
    Array *in = pad(call, cast(call, a, type), shape_of(0, 0, 0, 0),
                    shape_of(MEAN_SHIFT_PADDING, 0, 0, 0), AF_PAD_ZERO);
    in = with_unit_stride(call, in);
    Array *out = array_allocate(call, type, a->dims);
    MeanShiftParameters parameters = {
        .in = {a->dims, in->layout.strides},
        .radius = MINIMUM(radius_for(a, spatial_sigma), MEAN_SHIFT_REACH),
        .iterations = iterations,
        .reach = parameter_of(type, chromatic_sigma * chromatic_sigma),
        .channels = colour ? 3 : 1,
        .whole = !type_is(a->type, KIND_FLOAT),
    };
    Shape range = colour ? shape_with(a->dims, 2, 1) : a->dims;
    LAUNCH(call, launch_of(&kernel_mean_shift, type, range, 100 * parameters.radius), parameters,
           out, in);
    return cast(call, out, a->type);
}

// The sum of the squared central differences along a dimension.
static Array *slope_energy(Call *call, Array *a, int dim) {
    dim_t count = a->dims.n[dim] - 2;
    if (count < 1) return number(call, a, 0);
    Array *step =
        subtract(call, slice(call, a, dim, 2, count, 1), slice(call, a, dim, 0, count, 1));
    return scale(call, sum(call, multiply(call, step, step), EVERY_DIM), 0.25);
}

Array *diffuse(Call *call, Array *a, float timestep, double conductance, unsigned iterations,
               af_flux_function flux, af_diffusion_eq equation) {
    if (has_short_columns(a)) {
        return transpose(call, diffuse(call, transpose(call, a), timestep, conductance, iterations,
                                       flux, equation));
    }
    a = with_unit_stride(call, cast(call, a, real_result_type(a->type)));
    Flow flow = equation == AF_DIFFUSION_MCDE ? FLOW_CURVATURE
                : flux == AF_FLUX_QUADRATIC   ? FLOW_QUADRATIC
                                              : FLOW_EXPONENTIAL;
    int mark = call_mark(call);
    for (unsigned step = 0; step < iterations && array_elements(a); step++) {
        Array *energy = add(call, slope_energy(call, a, 0), slope_energy(call, a, 1));
        Array *contrast =
            scale(call, energy, 2 * conductance * conductance / (double)array_elements(a));
        Array *next = array_allocate(call, a->type, a->dims);
        DiffuseParameters parameters = {frame_of(a), timestep, flow};
        LAUNCH(call, launch_of(&kernel_diffuse, a->type, a->dims, 16), parameters, next, a,
               contrast);
        a = next;
        array_unwind(call, mark, &a, 1);
    }
    return a;
}

Array *gaussian(Call *call, af_dtype type, dim_t length, double sigma) {
    // First, so that the memory limit refuses an absurd length before any host memory is touched.
    Array *out = array_allocate(call, type, shape_column(length));
    double *weights = call_scratch(call, (size_t)length * sizeof *weights), total = 0;
    char *typed = call_scratch(call, (size_t)(length * type_size(type)));
    if (call->error || !length) return out;
    double falloff = exponent_per_square(sigma > 0 ? sigma : 0.25 * (double)length);
    // Relative to the greatest weight, so that they cannot all underflow.
    double centre = (double)(length - 1) / 2, nearest = length % 2 ? 0 : 0.25;
    for (dim_t i = 0; i < length; i++) {
        double distance = (double)i - centre;
        total += weights[i] = exp((distance * distance - nearest) * falloff);
    }
    for (dim_t i = 0; i < length; i++) {
        Scalar weight = scalar_from_double(type, weights[i] / total);
        memcpy(typed + i * type_size(type), &weight, (size_t)type_size(type));
    }
    backend_write(call, out->layout.buffer->memory, 0, typed, array_bytes(out));
    return out;
}
