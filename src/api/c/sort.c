// Sorting, searching, sets, top-k, medians and quantiles.
#include "ops/core/sort.h"

#include "api/c/results.h"
#include "ops/core/layout.h"
#include "ops/core/search.h"
#include "ops/core/sets.h"
#include "ops/statistics/median.h"
#include "ops/statistics/quantile.h"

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
    Array *moved, *sorted = sort_by_key(&call, k, v, along, isAscending, &moved);
    return CALL_RETURN_TWO(&call, out_keys, sorted, out_values, moved);
}

// As a column.
static Array *arg_set(Call *call, af_array handle, const char *name) {
    Array *a = arg_typed(call, handle, name, KIND_REAL);
    CHECK(call, shape_is_line(a->dims) || !array_elements(a), AF_ERR_ARG,
          "%s is %s; it must be a vector", name, shape_phrase(a->dims).text);
    return flatten(call, a);
}

af_err afx_search_sorted(af_array *out, af_array sorted, af_array values, afx_side side) {
    Call call = call_begin(__func__);
    Array *a = arg_set(&call, sorted, "sorted"), *b = arg_typed(&call, values, "values", KIND_REAL);
    CHECK(&call, (unsigned)side <= AFX_SIDE_RIGHT, AF_ERR_ARG,
          "side is %d, which is not an afx_side", side);
    return call_return(&call, out, search_sorted(&call, a, b, side == AFX_SIDE_RIGHT));
}

af_err af_set_unique(af_array *out, af_array in, bool is_sorted) {
    Call call = call_begin(__func__);
    Array *a = arg_set(&call, in, "in");
    return call_return(&call, out, is_sorted ? distinct(&call, a) : set_of(&call, a));
}

static void check_set_types(Call *call, const Array *a, const Array *b) {
    if (array_elements(a) && array_elements(b)) {
        check_same_type(call, AF_ERR_ARG, a, "first", b, "second");
    }
}

af_err af_set_union(af_array *out, af_array first, af_array second, bool is_unique) {
    Call call = call_begin(__func__);
    Array *a = arg_set(&call, first, "first"), *b = arg_set(&call, second, "second");
    check_set_types(&call, a, b);
    return call_return(&call, out, set_union(&call, a, b));
}

af_err af_set_intersect(af_array *out, af_array first, af_array second, bool is_unique) {
    Call call = call_begin(__func__);
    Array *a = arg_set(&call, first, "first"), *b = arg_set(&call, second, "second");
    check_set_types(&call, a, b);
    if (!is_unique) {
        a = set_of(&call, a);
        b = set_of(&call, b);
    }
    return call_return(&call, out, set_intersection(&call, a, b));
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

static void check_has_median(Call *call, const Array *a) {
    CHECK(call, array_elements(a), AF_ERR_ARG, "in is empty, so it has no median");
}

af_err af_median(af_array *out, af_array in, dim_t dim) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    int along = arg_dim(&call, (int32_t)dim, "dim"); // see statistics.c
    check_has_median(&call, a);
    return call_return(&call, out, median_along(&call, a, along));
}

af_err af_median_all(double *realVal, double *imagVal, af_array in) {
    Call call = call_begin(__func__);
    arg_pointer(&call, realVal, "realVal");
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    check_has_median(&call, a);
    double median = median_of_all(&call, a);
    if (!call.error && imagVal) *imagVal = 0;
    return CALL_RETURN_VALUE(&call, realVal, median);
}

af_err afx_quantile(af_array *out, af_array in, unsigned int count, const double *q, int dim,
                    afx_quantile_method method, afx_nan_policy nan_policy) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    dim = arg_dim(&call, dim, "dim");
    CHECK(&call, a->dims.n[dim], AF_ERR_ARG, "in is %s, so it has no quantiles along dimension %d",
          shape_phrase(a->dims).text, dim);
    CHECK(&call, q || !count, AF_ERR_ARG, "q is null");
    for (unsigned i = 0; i < count && !call.error; i++) {
        CHECK(&call, q[i] >= 0 && q[i] <= 1, AF_ERR_ARG, "q[%u] is %g; it must be from 0 to 1", i,
              q[i]);
    }
    CHECK(&call, (unsigned)method <= AFX_QUANTILE_NORMAL_UNBIASED, AF_ERR_ARG,
          "method is %d, which is not an afx_quantile_method", method);
    CHECK(&call, (unsigned)nan_policy <= AFX_NAN_OMIT, AF_ERR_ARG,
          "nan_policy is %d, which is not an afx_nan_policy", nan_policy);
    Quantiles wanted = {count, q, method, nan_policy == AFX_NAN_OMIT};
    return call_return(&call, out, quantiles_along(&call, a, dim, wanted));
}
