// Scattering that combines the values for one position. A stable sort brings them together, where
// atomic additions would take them in another order in each run.
#include "ops/core/scatter_reduce.h"

#include "backend/interface/overrides.h"
#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"
#include "ops/core/scan.h"
#include "ops/core/search.h"
#include "ops/core/sort.h"

// Each position finds the end of its run by a search, so the host need not know how many runs there
// are.
static Array *scatter_by_sorting(Call *call, Reducer reducer, Array *a, int dim, Array *list,
                                 Array *values) {
    static const Operation combining[] = {[REDUCE_SUM] = OP_ADD,
                                          [REDUCE_PRODUCT] = OP_MULTIPLY,
                                          [REDUCE_MIN] = OP_LESSER,
                                          [REDUCE_MAX] = OP_GREATER};
    dim_t extent = a->dims.n[dim];
    Shape line = shape_with(shape_column(1), dim, extent);
    Shape picked = shape_with(a->dims, dim, array_elements(list));
    Array *positions =
        evaluate(call, cast(call, coordinate(call, line, dim), extent <= UINT32_MAX ? u32 : s64));
    int mark = call_mark(call);
    Array *order, *keys = sort(call, take(call, positions, dim, list), dim, true, &order);
    values = values->dims.n[dim] > 1 ? take(call, values, dim, order) : values;
    Array *kept[] = {keys, values};
    array_unwind(call, mark, kept, 2);

    // Where a position has no run, this is some other element, or -1, which is mirrored to the
    // first.
    Array *lasts = search_sorted(call, keys, positions, true);
    lasts = evaluate(call, subtract(call, lasts, integer(call, 1)));
    Array *changes = binary(call, OP_EQUAL, take(call, keys, dim, lasts), positions);
    Array *heads = run_heads(call, keys, dim);
    values = broadcast(call, values, picked);
    if (reducer >= REDUCE_MIN && type_is(a->type, KIND_FLOAT)) {
        // A scan of nothing but NaN gives an infinity, which must not replace a NaN.
        Array *all_nan = scan_segments(call, REDUCE_MIN, is_nan(call, values), heads, dim, true);
        changes = binary(call, OP_AND, changes, is_zero(call, take(call, all_nan, dim, lasts)));
    }
    Array *totals = take(call, scan_segments(call, reducer, values, heads, dim, true), dim, lasts);
    return choose(call, changes, binary(call, combining[reducer], a, totals), a);
}

// The real and imaginary parts as the elements of an array whose dimension 1 is `dim`.
static Array *parts_along_rows(Call *call, Array *a, int dim) {
    a = contiguous(call, a);
    Shape dims =
        shape_of(2 * shape_below(a->dims, dim), a->dims.n[dim], shape_above(a->dims, dim), 1);
    Layout layout = {a->layout.buffer, 2 * a->layout.offset, shape_strides(dims)};
    return array_over(call, type_real(a->type), dims, layout);
}

Array *scatter_reduce(Call *call, Reducer reducer, Array *a, int dim, Array *list, Array *values) {
    af_dtype type = a->type, wide = type_summed(type);
    af_dtype working = type_is(type, KIND_INTEGER) ? type : wide;
    list = stored_list(call, list, a, dim);
    if (call->error) return array_failed();
    Shape picked = shape_with(a->dims, dim, array_elements(list));
    values = cast(call, cast(call, values, type), working);
    if (reducer == REDUCE_SUM && type_is(type, KIND_COMPLEX)) {
        Array *sums = scatter_reduce(call, reducer, parts_along_rows(call, a, dim), 1, list,
                                     parts_along_rows(call, broadcast(call, values, picked), dim));
        sums = array_over(call, type, a->dims,
                          (Layout){sums->layout.buffer, 0, shape_strides(a->dims)});
        if (!call->error) sums->is_view = false;
        return sums;
    }
    if (array_operation(values) == OP_CONSTANT)
        values = expression_constant(call, working, shape_column(1), values->value);
    a = cast(call, a, working);
    Array *result, *each = array_elements(values) > 1 ? broadcast(call, values, picked) : values;
    if (!OVERRIDDEN(call, scatter_reduce, &result, reducer, a, dim, list, contiguous(call, each))) {
        result = scatter_by_sorting(call, reducer, cast(call, a, wide), dim, list,
                                    cast(call, values, wide));
    }
    return evaluate(call, cast(call, result, type));
}
