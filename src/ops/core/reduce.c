// Reductions, composed over the backend's six.
#include "ops/core/reduce.h"

#include <math.h>

#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"

static dim_t reduced_length(const Array *a, int dim) {
    return dim == EVERY_DIM ? array_elements(a) : a->dims.n[dim];
}

static Shape reduced_shape(const Array *a, int dim) {
    if (dim == EVERY_DIM) return shape_column(1);
    return a->dims.n[dim] ? shape_with(a->dims, dim, 1) : a->dims;
}

// `a` has a type that the reducer takes, and `type` is that one or one of the same bits.
static Array *reduce(Call *call, Reducer reducer, Array *a, int dim, af_dtype type,
                     Array **positions) {
    Shape dims = reduced_shape(a, dim);
    dim_t length = reduced_length(a, dim);
    if (length == 1) {
        if (positions) *positions = constant(call, u32, dims, 0);
        return cast(call, a, type);
    }
    if (!positions && array_elements(a)) return expression_reduction(call, reducer, type, a, dim);
    Array *result = array_allocate(call, type, dims);
    if (positions) *positions = array_allocate(call, u32, dims);
    if (call->error || !array_elements(a)) return result;
    evaluate_reduction(call, a, dim,
                       (Reduced){reducer, result->layout.buffer, (*positions)->layout.buffer});
    return call->error ? array_failed() : result;
}

static bool is_nothing_at_all(const Array *a, int dim) {
    return dim == EVERY_DIM && !array_elements(a);
}

static Array *accumulate(Call *call, Reducer reducer, Array *a, int dim) {
    af_dtype type = type_summed(a->type);
    if (is_nothing_at_all(a, dim))
        return constant(call, type, shape_column(1), reducer != REDUCE_SUM);
    return reduce(call, reducer, cast(call, a, type), dim, type, NULL);
}

Array *sum(Call *call, Array *a, int dim) { return accumulate(call, REDUCE_SUM, a, dim); }

Array *product(Call *call, Array *a, int dim) {
    return a->type == b8 ? all_true(call, a, dim) : accumulate(call, REDUCE_PRODUCT, a, dim);
}

// The elements of `a` at the given positions along `dim`.
static Array *elements_at(Call *call, Array *a, int dim, Array *positions) {
    Array *linear = positions;
    if (dim != EVERY_DIM) {
        Shape strides = shape_strides(a->dims);
        linear = add(call, multiply(call, positions, integer(call, strides.n[dim])),
                     expression_position(call, positions->dims, strides));
    }
    return reshape(call, take(call, flatten(call, a), 0, linear), positions->dims);
}

static Array *extreme(Call *call, bool greatest, Array *a, int dim, Array **positions) {
    CHECK(call, !is_nothing_at_all(a, dim), AF_ERR_ARG,
          "the array is empty, so it has no %s element", greatest ? "greatest" : "least");
    if (type_is(a->type, KIND_COMPLEX)) {
        Array *sizes = magnitude(call, a), *found;
        extreme(call, greatest, choose(call, is_nan(call, a), number(call, sizes, NAN), sizes), dim,
                &found);
        if (positions) *positions = found;
        return elements_at(call, a, dim, found);
    }
    CHECK(call, !positions || reduced_length(a, dim) <= UINT32_MAX, AF_ERR_SIZE,
          "an array of %s has more positions than a u32 can hold", shape_phrase(a->dims).text);
    Reducer reducer = greatest ? REDUCE_MAX : REDUCE_MIN;
    if (positions) reducer = greatest ? REDUCE_ARGMAX : REDUCE_ARGMIN;
    if (a->type == b8) return reduce(call, reducer, cast(call, a, u8), dim, b8, positions);
    af_dtype type = type_computed(a->type);
    return cast(call, reduce(call, reducer, cast(call, a, type), dim, type, positions), a->type);
}

Array *minimum(Call *call, Array *a, int dim, Array **positions) {
    return extreme(call, false, a, dim, positions);
}

Array *maximum(Call *call, Array *a, int dim, Array **positions) {
    return extreme(call, true, a, dim, positions);
}

Array *count(Call *call, Array *a, int dim, af_dtype type) {
    bool narrow = reduced_length(a, dim) <= UINT32_MAX;
    Array *counts = sum(call, cast(call, truth(call, a), narrow ? u32 : u64), dim);
    if (!narrow && type == u32) {
        Array *most = maximum(call, counts, EVERY_DIM, NULL);
        uint64_t value = first_element(call, most).u64;
        CHECK(call, value <= UINT32_MAX, AF_ERR_SIZE, "a count of %llu does not fit in a u32",
              (unsigned long long)value);
    }
    return cast(call, counts, type);
}

static Array *test_all(Call *call, bool any, Array *a, int dim) {
    if (is_nothing_at_all(a, dim)) return constant(call, b8, shape_column(1), !any);
    return extreme(call, any, truth(call, a), dim, NULL);
}

Array *all_true(Call *call, Array *a, int dim) { return test_all(call, false, a, dim); }

Array *any_true(Call *call, Array *a, int dim) { return test_all(call, true, a, dim); }
