// Gaussian kernels in two dimensions, and the difference of Gaussians.
#include "ops/image/gaussians.h"

#include "ops/image/filters.h"
#include "ops/image/pixels.h"
#include "ops/signal/convolve.h"

Array *gaussian_kernel(Call *call, dim_t rows, dim_t columns, double row_sigma,
                       double column_sigma) {
    Array *down = gaussian(call, f32, rows, row_sigma);
    Array *across = gaussian(call, f32, columns, column_sigma);
    if (!call->error) across = reshape(call, across, shape_of(1, columns, 1, 1));
    return multiply(call, down, across);
}

static Array *blurred(Call *call, Array *a, dim_t radius) {
    Array *weights = gaussian(call, a->type, 2 * radius + 1, 0);
    return call->error ? weights : convolve_separable(call, a, weights, weights, CONVOLVE_SAME);
}

Array *difference_of_gaussians(Call *call, Array *a, dim_t radius1, dim_t radius2) {
    a = evaluate(call, cast(call, a, real_result_type(a->type)));
    if (!array_elements(a)) return a;
    return subtract(call, blurred(call, a, radius1), blurred(call, a, radius2));
}
