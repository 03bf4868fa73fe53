// Equilibration of square matrices.
#include "ops/linalg/equilibrate.h"

#include <string.h>

#include "backend/kernels/linalg/badly_scaled.kernel.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"
#include "ops/linalg/factor.h"

static bool is_badly_scaled(Call *call, Array *a) {
    if (!array_elements(a)) return false;
    if (a->dims.n[1] > SMALL_SIDE) a = peak(call, a, 1);
    Array *flags = array_allocate(call, b8, shape_column(matrix_count(a)));
    BadlyScaledParameters parameters = {a->dims.n[0], a->dims.n[1]};
    LAUNCH(call, launch_of(&kernel_badly_scaled, a->type, flags->dims, shape_below(a->dims, 2)),
           parameters, flags, a);
    const char *host = download_scratch(call, flags);
    return !call->error && memchr(host, 1, array_bytes(flags));
}

// The scale of columns does not sway pivoting. They are raised only where they are so far below
// the greatest that scaling the rows might make them underflow.
static Array *column_scales(Call *call, Array *a) {
    double reach = type_is_double(a->type) ? 0x1p500 : 0x1p60;
    Array *own = unit_scale(call, peak(call, a, 0));
    Array *ratio = divide(call, own, scale(call, minimum(call, own, 1, NULL), reach));
    ratio = binary(call, OP_LESSER, ratio, number(call, own, reach * reach));
    return evaluate(call, binary(call, OP_GREATER, ratio, number(call, own, 1)));
}

Equilibrated equilibrate(Call *call, Array *a) {
    a = copy(call, a);
    if (!is_badly_scaled(call, a)) return (Equilibrated){a};
    Array *columns = column_scales(call, a);
    Array *rows = evaluate(call, unit_scale(call, peak(call, multiply(call, a, columns), 1)));
    return (Equilibrated){copy(call, multiply(call, multiply(call, a, columns), rows)), rows,
                          columns};
}
