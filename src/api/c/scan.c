// Scans, differences, and reductions of runs of equal keys or of ragged lines.
#include "ops/core/scan.h"

#include "api/c/results.h"
#include "ops/core/elementwise.h"
#include "ops/core/partial_reduce.h"
#include "ops/signal/gradient.h"

static af_err scan_plain(const char *name, af_array *out, af_array in, int dim, af_binary_op op,
                         bool inclusive) {
    Call call = call_begin(name);
    Array *a = arg_array(&call, in, "in");
    dim = arg_dim(&call, dim, "dim");
    return call_return(&call, out, scan(&call, arg_operator(&call, op), a, dim, inclusive));
}

af_err af_accum(af_array *out, af_array in, int dim) {
    return scan_plain(__func__, out, in, dim, AF_BINARY_ADD, true);
}

af_err af_scan(af_array *out, af_array in, int dim, af_binary_op op, bool inclusive_scan) {
    return scan_plain(__func__, out, in, dim, op, inclusive_scan);
}

af_err af_scan_by_key(af_array *out, af_array key, af_array in, int dim, af_binary_op op,
                      bool inclusive_scan) {
    Call call = call_begin(__func__);
    Array *keys = arg_typed(&call, key, "key", KIND_INTEGER), *a = arg_array(&call, in, "in");
    dim = arg_dim(&call, dim, "dim");
    Reducer reducer = arg_operator(&call, op);
    CHECK(&call, shape_equal(keys->dims, a->dims), AF_ERR_ARG,
          "key is %s and in is %s; they must have one shape", shape_phrase(keys->dims).text,
          shape_phrase(a->dims).text);
    Array *heads = run_heads(&call, keys, dim);
    return call_return(&call, out, scan_segments(&call, reducer, a, heads, dim, inclusive_scan));
}

static af_err differenced(const char *name, af_array *out, af_array in, int dim, int order) {
    Call call = call_begin(name);
    Array *a = arg_array(&call, in, "in");
    return call_return(&call, out, differences(&call, a, arg_dim(&call, dim, "dim"), order));
}

af_err af_diff1(af_array *out, af_array in, int dim) {
    return differenced(__func__, out, in, dim, 1);
}

af_err af_diff2(af_array *out, af_array in, int dim) {
    return differenced(__func__, out, in, dim, 2);
}

typedef struct {
    Reducer reducer;
    bool of_truth;        // reduces whether the values are non-zero
    const double *nanval; // if not null, replaces NaN
} Keyed;

static af_err by_key(const char *name, Keyed how, af_array *keys_out, af_array *vals_out,
                     af_array keys, af_array vals, int dim) {
    Call call = call_begin(name);
    Array *k = arg_typed(&call, keys, "keys", KIND_INTEGER), *a = arg_array(&call, vals, "vals");
    dim = arg_dim(&call, dim, "dim");
    dim_t length = a->dims.n[dim];
    CHECK(&call, (shape_is_line(k->dims) || !length) && array_elements(k) == length, AF_ERR_ARG,
          "keys is %s and vals is %s; there must be a vector of keys as long as dimension %d",
          shape_phrase(k->dims).text, shape_phrase(a->dims).text, dim);
    if (how.of_truth) a = truth(&call, a);
    if (how.nanval) a = replace_nan(&call, a, *how.nanval);
    Array *run_keys, *totals = reduce_by_key(&call, how.reducer, k, a, dim, &run_keys);
    return CALL_RETURN_TWO(&call, keys_out, run_keys, vals_out, totals);
}

#define BY_KEY(name, ...)                                                                          \
    af_err name(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim) {   \
        return by_key(__func__, (Keyed){__VA_ARGS__}, keys_out, vals_out, keys, vals, dim);        \
    }

BY_KEY(af_sum_by_key, REDUCE_SUM)
BY_KEY(af_product_by_key, REDUCE_PRODUCT)
BY_KEY(af_min_by_key, REDUCE_MIN)
BY_KEY(af_max_by_key, REDUCE_MAX)
BY_KEY(af_count_by_key, REDUCE_SUM, .of_truth = true)
BY_KEY(af_all_true_by_key, REDUCE_MIN, .of_truth = true)
BY_KEY(af_any_true_by_key, REDUCE_MAX, .of_truth = true)

af_err af_sum_by_key_nan(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals,
                         int dim, double nanval) {
    Keyed how = {REDUCE_SUM, .nanval = &nanval};
    return by_key(__func__, how, keys_out, vals_out, keys, vals, dim);
}

af_err af_product_by_key_nan(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals,
                             int dim, double nanval) {
    Keyed how = {REDUCE_PRODUCT, .nanval = &nanval};
    return by_key(__func__, how, keys_out, vals_out, keys, vals, dim);
}

af_err af_max_ragged(af_array *val, af_array *idx, af_array in, af_array ragged_len, int dim) {
    Call call = call_begin(__func__);
    Array *a = arg_array(&call, in, "in"), *lengths = arg_array(&call, ragged_len, "ragged_len");
    dim = arg_dim(&call, dim, "dim");
    Shape reduced = shape_with(a->dims, dim, 1);
    CHECK(&call, array_elements(a), AF_ERR_ARG, "in is empty, so it has no greatest element");
    if (dim < shape_rank(a->dims)) {
        CHECK(&call, shape_equal(lengths->dims, reduced), AF_ERR_ARG,
              "ragged_len is %s; for %s along dimension %d it must be %s",
              shape_phrase(lengths->dims).text, shape_phrase(a->dims).text, dim,
              shape_phrase(reduced).text);
        CHECK(&call, lengths->type == u32, AF_ERR_TYPE, "ragged_len is %s; it must be u32",
              type_name(lengths->type));
    } else {
        lengths = NULL;
    }
    Array *positions, *greatest = ragged_maximum(&call, a, lengths, dim, &positions);
    return CALL_RETURN_TWO(&call, val, greatest, idx, positions);
}
