// Filters with an infinite impulse response.
#include "ops/signal/iir.h"

#include "backend/kernels/signal/iir.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/signal/convolve.h"

static Array *filter_recursively(Call *call, Array *b, Array *a, Array *x) {
    Array *leading = slice(call, a, 0, 0, 1, 1);
    b = divide(call, b, leading);
    a = evaluate(call, divide(call, a, leading));
    // The recursion would magnify a spectrum's errors, which are relative to the largest element.
    dim_t order = a->dims.n[0] - 1;
    Array *y = convolve(call, x, b, 1, CONVOLVE_CAUSAL, order ? AF_CONV_SPATIAL : AF_CONV_AUTO, 0);
    if (call->error || !order) return y;
    IirParameters parameters = {a->layout.strides, y->dims.n[0], order};
    for (int d = 1; d < AF_MAX_DIMS; d++) {
        if (a->dims.n[d] == 1) parameters.coefficient_strides.n[d] = 0;
    }
    Shape lines = shape_of(y->dims.n[1], y->dims.n[2], y->dims.n[3], 1);
    LAUNCH(call, launch_of(&kernel_iir, y->type, lines, 8 * y->dims.n[0]), parameters, y, a);
    return y;
}

Array *iir_filter(Call *call, Array *b, Array *a, Array *x) {
    af_dtype type = type_computed(x->type);
    Array *y =
        filter_recursively(call, cast(call, b, type), cast(call, a, type), cast(call, x, type));
    return cast(call, y, x->type);
}
