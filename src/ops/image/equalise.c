// Histogram equalisation.
#include "ops/image/equalise.h"

#include "ops/core/scan.h"
#include "ops/image/pixels.h"
#include "ops/image/segment.h"

Array *equalise_histogram(Call *call, Array *a, Array *counts) {
    if (call->error || !array_elements(a)) return a;
    dim_t last = counts->dims.n[0] - 1;
    // Dividing last leaves the brightest level exact, which truncation would otherwise lower.
    af_dtype real = exact_real_type(call, f64);
    Array *below = cast(call, scan(call, REDUCE_SUM, counts, 0, true), real);
    below = subtract(call, below, slice(call, below, 0, 0, 1, 1));
    Array *span = slice(call, below, 0, last, 1, 1);
    Array *levels = choose(call, span, divide(call, scale(call, below, (double)last), span),
                           number(call, below, 0));
    return map_levels(call, a, cast(call, levels, a->type));
}
