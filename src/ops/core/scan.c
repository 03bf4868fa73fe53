// Running totals, over the backend's scan.
#include "ops/core/scan.h"

#include "backend/interface/scan.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"

Array *scan_segments(Call *call, Reducer reducer, Array *a, Array *heads, int dim, bool inclusive) {
    Array *result = array_allocate(call, type_summed(a->type), a->dims);
    if (!array_elements(result)) return result;
    int mark = call_mark(call);
    Scan scan = {
        .reducer = reducer,
        .inclusive = inclusive,
        .inner = shape_below(a->dims, dim),
        .length = a->dims.n[dim],
        .outer = shape_above(a->dims, dim),
        .out = result,
        .in = contiguous(call, cast(call, a, result->type)),
        .heads = heads ? evaluate(call, broadcast(call, cast(call, heads, u8), a->dims)) : NULL,
    };
    if (!call->error) backend_scan(call, &scan);
    call_unwind(call, mark);
    return call->error ? array_failed() : result;
}

Array *scan(Call *call, Reducer reducer, Array *a, int dim, bool inclusive) {
    return scan_segments(call, reducer, a, NULL, dim, inclusive);
}

Array *run_heads(Call *call, Array *keys, int dim) {
    Array *heads = array_allocate(call, b8, keys->dims);
    if (!array_elements(heads)) return heads;
    dim_t pairs = keys->dims.n[dim] - 1;
    write_into(call, slice(call, heads, dim, 0, 1, 1), number(call, heads, 1));
    write_into(call, slice(call, heads, dim, 1, pairs, 1),
               binary(call, OP_UNEQUAL, slice(call, keys, dim, 0, pairs, 1),
                      slice(call, keys, dim, 1, pairs, 1)));
    return heads;
}
