// Sorting, sets, top-k and medians.
#include "ops/core/sort.h"

#include "api/c/results.h"
#include "ops/core/elementwise.h"
#include "ops/core/index.h"
#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/scan.h"

af_err af_sort(af_array *out, af_array in, unsigned int dim, bool isAscending) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    return call_return(&call, out, sort(&call, a, arg_dim(&call, dim, "dim"), isAscending, NULL));
}

af_err af_sort_index(af_array *out, af_array *indices, af_array in, unsigned int dim,
                     bool isAscending) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL), *positions;
    Array *sorted = sort(&call, a, arg_dim(&call, dim, "dim"), isAscending, &positions);
    return CALL_RETURN_TWO(&call, out, sorted, indices, positions);
}

af_err af_sort_by_key(af_array *out_keys, af_array *out_values, af_array keys, af_array values,
                      unsigned int dim, bool isAscending) {
    Call call = call_begin(__func__);
    Array *k = arg_typed(&call, keys, "keys", KIND_REAL), *v = arg_array(&call, values, "values");
    int along = arg_dim(&call, dim, "dim");
    CHECK(&call, shape_equal(k->dims, v->dims), AF_ERR_SIZE,
          "keys is %s and values is %s; they must have one shape", shape_phrase(k->dims).text,
          shape_phrase(v->dims).text);
    Array *positions, *sorted = sort(&call, k, along, isAscending, &positions);
    return CALL_RETURN_TWO(&call, out_keys, sorted, out_values,
                           take_along(&call, v, along, positions));
}

// As a column.
static Array *arg_set(Call *call, af_array handle, const char *name) {
    Array *a = arg_typed(call, handle, name, KIND_REAL);
    CHECK(call, shape_is_line(a->dims) || !array_elements(a), AF_ERR_ARG,
          "%s is %s; it must be a vector", name, shape_phrase(a->dims).text);
    return flatten(call, a);
}

af_err af_set_unique(af_array *out, af_array in, bool is_sorted) {
    Call call = call_begin(__func__);
    Array *a = arg_set(&call, in, "in");
    return call_return(&call, out, distinct(&call, is_sorted ? a : sort(&call, a, 0, true, NULL)));
}

static Array *sorted_together(Call *call, Array *a, Array *b) {
    if (array_elements(a) && array_elements(b)) {
        check_same_type(call, AF_ERR_ARG, a, "first", b, "second");
    }
    return sort(call, join_two(call, 0, a, b), 0, true, NULL);
}

af_err af_set_union(af_array *out, af_array first, af_array second, bool is_unique) {
    Call call = call_begin(__func__);
    Array *a = arg_set(&call, first, "first"), *b = arg_set(&call, second, "second");
    return call_return(&call, out, distinct(&call, sorted_together(&call, a, b)));
}

// A value that both sets hold appears twice among them.
af_err af_set_intersect(af_array *out, af_array first, af_array second, bool is_unique) {
    Call call = call_begin(__func__);
    Array *a = arg_set(&call, first, "first"), *b = arg_set(&call, second, "second");
    if (!is_unique) {
        a = distinct(&call, sort(&call, a, 0, true, NULL));
        b = distinct(&call, sort(&call, b, 0, true, NULL));
    }
    Array *both = sorted_together(&call, a, b);
    Array *repeats = where(&call, is_zero(&call, run_heads(&call, both, 0)));
    return call_return(&call, out, take_along(&call, both, 0, repeats));
}

af_err af_topk(af_array *values, af_array *indices, af_array in, int k, int dim,
               af_topk_function order) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL), *positions;
    CHECK(&call, array_elements(a), AF_ERR_ARG, "in is empty, so it has no top elements");
    if (dim == -1) {
        for (dim = 0; dim + 1 < shape_rank(a->dims) && a->dims.n[dim] == 1;) dim++;
    }
    dim = arg_dim(&call, dim, "dim");
    unsigned direction = order & ~(unsigned)AF_TOPK_STABLE;
    CHECK(&call, direction <= AF_TOPK_MAX, AF_ERR_ARG,
          "order is %d, which is not an af_topk_function", order);
    CHECK(&call, k > 0 && (k <= a->dims.n[dim] || array_elements(a) == 1), AF_ERR_ARG,
          "k is %d; it must be 1 to %lld, the extent of dimension %d", k, a->dims.n[dim], dim);
    Array *top =
        sort_first(&call, a, dim, MINIMUM(k, a->dims.n[dim]), direction == AF_TOPK_MIN, &positions);
    return CALL_RETURN_TWO(&call, values, top, indices, positions);
}

static Array *middle_of(Call *call, Array *a, int dim) {
    CHECK(call, array_elements(a), AF_ERR_ARG, "in is empty, so it has no median");
    return sort_middle(call, a, dim);
}

// Two values are halved before they are added, so that their sum cannot overflow.
af_err af_median(af_array *out, af_array in, dim_t dim) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    int along = arg_dim(&call, (int32_t)dim, "dim"); // see statistics.c
    Array *middle = middle_of(&call, a, along);
    if (a->dims.n[along] == 1) return call_return(&call, out, middle);
    af_dtype type = type_size(a->type) == 8 ? f64 : type_floating(a->type);
    Array *median = cast(&call, slice(&call, middle, along, 0, 1, 1), type);
    if (middle->dims.n[along] == 2) {
        Array *upper = cast(&call, slice(&call, middle, along, 1, 1, 1), type);
        median = add(&call, scale(&call, median, 0.5), scale(&call, upper, 0.5));
    }
    return call_return(&call, out, median);
}

af_err af_median_all(double *realVal, double *imagVal, af_array in) {
    Call call = call_begin(__func__);
    arg_pointer(&call, realVal, "realVal");
    Array *middle = middle_of(&call, flatten(&call, arg_typed(&call, in, "in", KIND_REAL)), 0);
    const char *host = download_scratch(&call, middle);
    if (!host) return call_end(&call);
    af_dtype type = middle->type;
    double median = 0, count = (double)array_elements(middle);
    for (dim_t i = 0; i < array_elements(middle); i++) {
        median +=
            scalar_to_complex(type, scalar_load(type, host + i * type_size(type))).real / count;
    }
    *realVal = median;
    if (imagVal) *imagVal = 0;
    return call_end(&call);
}
