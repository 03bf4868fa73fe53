// Reductions of parts of lines: runs of equal keys, ragged lines, and what is not NaN.
#include "ops/core/partial_reduce.h"

#include "backend/interface/overrides.h"
#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scan.h"
#include "ops/core/sort.h"

Array *replace_nan(Call *call, Array *a, double value) {
    if (!type_is(a->type, KIND_FLOATING)) return a;
    a = cast(call, a, type_summed(a->type));
    return choose(call, is_nan(call, a), number(call, a, value), a);
}

// A run's result is where a segmented scan stands at its end.
Array *reduce_by_key(Call *call, Reducer reducer, Array *keys, Array *a, int dim,
                     Array **run_keys) {
    af_dtype type = reducer <= REDUCE_PRODUCT ? type_summed(a->type) : a->type;
    keys = flatten(call, keys);
    int mark = call_mark(call);
    Array *totals;
    if (OVERRIDDEN(call, reduce_runs, &totals, run_keys, reducer, contiguous(call, keys),
                   contiguous(call, cast(call, a, type_summed(a->type))), dim)) {
        return evaluate(call, cast(call, totals, type));
    }
    call_unwind(call, mark);
    Array *heads = run_heads(call, keys, 0);
    Array *ends = where(call, shift(call, heads, shape_of(-1, 0, 0, 0)));
    heads = reshape(call, heads, shape_with(shape_column(1), dim, a->dims.n[dim]));
    totals = scan_segments(call, reducer, a, heads, dim, true);
    totals = evaluate(call, cast(call, take(call, totals, dim, ends), type));
    *run_keys = take_along(call, keys, 0, ends);
    return totals;
}

// Elements beyond a line's length become its first, which wins every tie.
Array *ragged_maximum(Call *call, Array *a, Array *lengths, int dim, Array **positions) {
    if (lengths) {
        Array *inside = binary(call, OP_LESS, coordinate(call, a->dims, dim), lengths);
        a = choose(call, inside, a, slice(call, a, dim, 0, 1, 1));
    }
    return maximum(call, a, dim, positions);
}
