// Sorting and selection, over the backend's primitive for lines of 32- and 64-bit elements.
#include "ops/core/sort.h"

#include "backend/interface/overrides.h"
#include "backend/interface/sort.h"
#include "backend/kernels/index/take_along.kernel.h"
#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/launch.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"
#include "ops/core/scan.h"

// Unless `equate`, zeros and NaNs are told apart by their bits, so that ordinals convert back.
static Order order_of(af_dtype type, bool ascending, bool equate) {
    int64_t most = type_size(type) == 4 ? INT32_MAX : INT64_MAX;
    Order order = {.reversal = ascending ? 0 : -1, .infinity = most};
    if (type_is(type, KIND_UNSIGNED)) order.bias = -most - 1;
    if (!type_is(type, KIND_FLOAT)) return order;
    int64_t fraction = ((int64_t)1 << (type == f32 ? 23 : 52)) - 1;
    order.magnitude = most;
    order.bias = -fraction;
    order.infinity = equate ? most - fraction : most;
    order.negative_zero = equate ? -most - 1 : 0;
    return order;
}

// Swaps `dim` with dimension 0, or back.
static Array *turned(Call *call, Array *a, int dim) {
    int order[AF_MAX_DIMS] = {dim, 1, 2, 3};
    order[dim] = 0;
    return contiguous(call, dim ? permute(call, a, order) : a);
}

// Whether the values can move with their keys as they lie.
static bool is_portable(const Array *values, int dim) {
    return shape_below(values->dims, dim) == 1 &&
           (type_size(values->type) == 4 || type_size(values->type) == 8);
}

static Sort *with_results(Call *call, Sort *sort, af_dtype type) {
    sort->positions = array_allocate(call, type, sort->values->dims);
    return sort;
}

// Where `carried` is not null, *positions receives its elements from those positions instead.
static Array *ranks(Call *call, Array *a, int dim, dim_t first, dim_t count, bool ascending,
                    Array *carried, Array **positions) {
    dim_t length = a->dims.n[dim];
    CHECK(call, (!positions && !first) || length <= UINT32_MAX, AF_ERR_SIZE,
          "an array of %s has more positions than a u32 can hold", shape_phrase(a->dims).text);
    if (call->error || length == 1 || !array_elements(a)) {
        Shape dims = shape_with(a->dims, dim, count);
        if (positions) *positions = constant(call, u32, dims, 0);
        if (carried) *positions = take_along(call, carried, dim, *positions);
        return array_elements(a) ? a : array_allocate(call, a->type, dims);
    }
    int mark = call_mark(call);
    Array *bytes;
    if (type_size(a->type) == 1 && !positions &&
        OVERRIDDEN(call, sort_bytes, &bytes,
                   turned(call, a->type == b8 ? cast(call, a, u8) : a, dim), first, count,
                   ascending)) {
        if (!call->error) bytes->type = a->type; // nothing else holds it yet
        bytes = turned(call, bytes, dim);
        array_unwind(call, mark, &bytes, 1);
        return bytes;
    }
    call_unwind(call, mark);
    af_dtype type = type_summed(a->type);
    Array *lines = turned(call, cast(call, a, type), dim);
    Shape dims = shape_with(lines->dims, 0, count);
    Sort sort = {
        .order = order_of(type, ascending, positions),
        .length = length,
        .lines = array_elements(a) / length,
        .first = first,
        .count = count,
        .in = lines,
        .values = array_allocate(call, type, dims),
    };
    int attempt = call_mark(call);
    bool portable = carried && is_portable(carried, dim);
    bool has_carried =
        portable && OVERRIDDEN(call, sort_pairs, with_results(call, &sort, carried->type),
                               contiguous(call, carried));
    if (!has_carried) {
        call_unwind(call, attempt);
        sort.positions = positions ? array_allocate(call, u32, dims) : NULL;
        bool done = positions && !portable && OVERRIDDEN(call, sort_pairs, &sort, NULL);
        if (!done && !call->error) backend_sort(call, &sort);
    }
    Array *results[2] = {turned(call, cast(call, sort.values, a->type), dim),
                         positions ? turned(call, sort.positions, dim) : NULL};
    array_unwind(call, mark, results, positions ? 2 : 1);
    if (positions) *positions = results[1];
    if (carried && !has_carried) *positions = take_along(call, carried, dim, *positions);
    return results[0];
}

Array *sort(Call *call, Array *a, int dim, bool ascending, Array **positions) {
    return ranks(call, a, dim, 0, a->dims.n[dim], ascending, NULL, positions);
}

Array *sort_by_key(Call *call, Array *keys, Array *values, int dim, bool ascending, Array **moved) {
    return ranks(call, keys, dim, 0, keys->dims.n[dim], ascending, values, moved);
}

Array *sort_first(Call *call, Array *a, int dim, dim_t count, bool ascending, Array **positions) {
    return ranks(call, a, dim, 0, count, ascending, NULL, positions);
}

Array *sort_ranks(Call *call, Array *a, int dim, dim_t first, dim_t count) {
    return ranks(call, a, dim, first, count, true, NULL, NULL);
}

Array *sort_middle(Call *call, Array *a, int dim) {
    dim_t length = a->dims.n[dim];
    return sort_ranks(call, a, dim, (length - 1) / 2, length ? 2 - length % 2 : 0);
}

Array *take_along(Call *call, Array *a, int dim, Array *positions) {
    a = evaluate(call, a);
    Array *result = array_allocate(call, a->type, positions->dims);
    TakeAlongParameters parameters = {shape_with(a->layout.strides, dim, 0),
                                      a->layout.strides.n[dim]};
    LAUNCH(call, launch_of(&kernel_take_along, type_mover(a->type), result->dims, 4), parameters,
           result, a, contiguous(call, positions));
    return result;
}

Array *distinct(Call *call, Array *sorted) {
    sorted = flatten(call, sorted);
    return take_along(call, sorted, 0, where(call, run_heads(call, sorted, 0)));
}
