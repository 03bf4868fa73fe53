/**
 * @file
 * Reductions, scans, sorting and sets.
 */
#include <af/cxx.h>

#ifndef AF_ALGORITHM_H
#define AF_ALGORITHM_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Tests that none is zero among the elements along `dim` (0 to 3), which shrinks to 1. The result
 * is b8.
 */
AFAPI af_err af_all_true(af_array *out, af_array in, int dim);

/**
 * af_all_true() over every element, returned to the host. `imag` may be null for a real result.
 */
AFAPI af_err af_all_true_all(double *real, double *imag, af_array in);

/** af_all_true() over every element, as an array of one element. */
AFAPI af_err af_all_true_all_array(af_array *out, af_array in);

/**
 * Tests that one is non-zero among the elements along `dim` (0 to 3), which shrinks to 1. The
 * result is b8.
 */
AFAPI af_err af_any_true(af_array *out, af_array in, int dim);

/**
 * af_any_true() over every element, returned to the host. `imag` may be null for a real result.
 */
AFAPI af_err af_any_true_all(double *real, double *imag, af_array in);

/** af_any_true() over every element, as an array of one element. */
AFAPI af_err af_any_true_all_array(af_array *out, af_array in);

/**
 * Counts the non-zero values among the elements along `dim` (0 to 3), which shrinks to 1. The
 * result is u32.
 */
AFAPI af_err af_count(af_array *out, af_array in, int dim);

/** af_count() over every element, returned to the host. `imag` may be null for a real result. */
AFAPI af_err af_count_all(double *real, double *imag, af_array in);

/** af_count() over every element, as an array of one element. */
AFAPI af_err af_count_all_array(af_array *out, af_array in);

/** af_max(), and in `idx` (u32) the position along `dim`: the first of equal values. */
AFAPI af_err af_imax(af_array *out, af_array *idx, af_array in, int dim);

/** af_imax() over every element, returned to the host. An empty array is an error. */
AFAPI af_err af_imax_all(double *real, double *imag, unsigned int *idx, af_array in);

/** af_min(), and in `idx` (u32) the position along `dim`: the last of equal values. */
AFAPI af_err af_imin(af_array *out, af_array *idx, af_array in, int dim);

/** af_imin() over every element, returned to the host. An empty array is an error. */
AFAPI af_err af_imin_all(double *real, double *imag, unsigned int *idx, af_array in);

/**
 * Finds the greatest of the elements along `dim` (0 to 3), which shrinks to 1. NaN is skipped;
 * complex numbers compare by magnitude.
 */
AFAPI af_err af_max(af_array *out, af_array in, int dim);

/** af_max() over every element, returned to the host. `imag` may be null for a real result. */
AFAPI af_err af_max_all(double *real, double *imag, af_array in);

/** af_max() over every element, as an array of one element. */
AFAPI af_err af_max_all_array(af_array *out, af_array in);

/**
 * Finds the least of the elements along `dim` (0 to 3), which shrinks to 1. NaN is skipped;
 * complex numbers compare by magnitude.
 */
AFAPI af_err af_min(af_array *out, af_array in, int dim);

/** af_min() over every element, returned to the host. `imag` may be null for a real result. */
AFAPI af_err af_min_all(double *real, double *imag, af_array in);

/** af_min() over every element, as an array of one element. */
AFAPI af_err af_min_all_array(af_array *out, af_array in);

/**
 * Multiplies the elements along `dim` (0 to 3), which shrinks to 1. Integers below 32 bits give
 * s32 or u32, b8 gives b8, and f16 gives f32.
 */
AFAPI af_err af_product(af_array *out, af_array in, int dim);

/** af_product() over every element, in the range of a double. `imag` may be null if it is real. */
AFAPI af_err af_product_all(double *real, double *imag, af_array in);

/** af_product() over every element, as an array of one element. */
AFAPI af_err af_product_all_array(af_array *out, af_array in);

/** af_product() with `nanval` in place of each NaN. */
AFAPI af_err af_product_nan(af_array *out, af_array in, int dim, double nanval);

/** af_product_all() with `nanval` in place of each NaN. */
AFAPI af_err af_product_nan_all(double *real, double *imag, af_array in, double nanval);

/** af_product_all_array() with `nanval` in place of each NaN. */
AFAPI af_err af_product_nan_all_array(af_array *out, af_array in, double nanval);

/**
 * Sums the elements along `dim` (0 to 3), which shrinks to 1. Integers below 32 bits and b8 give
 * s32 or u32; f16 gives f32.
 */
AFAPI af_err af_sum(af_array *out, af_array in, int dim);

/** af_sum() over every element, in the range of a double. `imag` may be null for a real result. */
AFAPI af_err af_sum_all(double *real, double *imag, af_array in);

/** af_sum() over every element, as an array of one element. */
AFAPI af_err af_sum_all_array(af_array *out, af_array in);

/** af_sum() with `nanval` in place of each NaN. */
AFAPI af_err af_sum_nan(af_array *out, af_array in, int dim, double nanval);

/** af_sum_all() with `nanval` in place of each NaN. */
AFAPI af_err af_sum_nan_all(double *real, double *imag, af_array in, double nanval);

/** af_sum_all_array() with `nanval` in place of each NaN. */
AFAPI af_err af_sum_nan_all_array(af_array *out, af_array in, double nanval);

/** The linear positions of the non-zero elements, ascending, as a u32 column. */
AFAPI af_err af_where(af_array *idx, af_array in);

/** The running sum along `dim` (0 to 3), in the type that af_sum() gives. */
AFAPI af_err af_accum(af_array *out, af_array in, int dim);

/** af_all_true() over each run of equal keys: see af_sum_by_key(). */
AFAPI af_err af_all_true_by_key(af_array *keys_out, af_array *vals_out, af_array keys,
                                af_array vals, int dim);

/** af_any_true() over each run of equal keys: see af_sum_by_key(). */
AFAPI af_err af_any_true_by_key(af_array *keys_out, af_array *vals_out, af_array keys,
                                af_array vals, int dim);

/** af_count() over each run of equal keys: see af_sum_by_key(). */
AFAPI af_err af_count_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals,
                             int dim);

/** The differences between neighbours along `dim`, which shrinks by 1. Empty if there are none. */
AFAPI af_err af_diff1(af_array *out, af_array in, int dim);

/** af_diff1() applied twice. */
AFAPI af_err af_diff2(af_array *out, af_array in, int dim);

/** af_max() over each run of equal keys: see af_sum_by_key(). */
AFAPI af_err af_max_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals,
                           int dim);

/**
 * af_imax() over only the first elements of each line. `ragged_len` (u32) says how many, and has
 * the shape of the result; 0 counts as 1.
 */
AFAPI af_err af_max_ragged(af_array *val, af_array *idx, af_array in, af_array ragged_len, int dim);

/** af_min() over each run of equal keys: see af_sum_by_key(). */
AFAPI af_err af_min_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals,
                           int dim);

/** af_product() over each run of equal keys: see af_sum_by_key(). */
AFAPI af_err af_product_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals,
                               int dim);

/** af_product_by_key() with `nanval` in place of each NaN. */
AFAPI af_err af_product_by_key_nan(af_array *keys_out, af_array *vals_out, af_array keys,
                                   af_array vals, int dim, double nanval);

/**
 * The running sum, product, minimum or maximum along `dim`, in the type that af_sum() gives.
 * Without `inclusive_scan`, each result leaves its own element out. NaN is skipped as in af_min().
 */
AFAPI af_err af_scan(af_array *out, af_array in, int dim, af_binary_op op, bool inclusive_scan);

/** af_scan() that starts afresh wherever `key`, an integer array of the shape of `in`, changes. */
AFAPI af_err af_scan_by_key(af_array *out, af_array key, af_array in, int dim, af_binary_op op,
                            bool inclusive_scan);

/**
 * The values that two real vectors of one type share, ascending, as a column. `is_unique` promises
 * that neither repeats a value.
 */
AFAPI af_err af_set_intersect(af_array *out, af_array first, af_array second, bool is_unique);

/**
 * The distinct values of two real vectors of one type, ascending, as a column. `is_unique` is
 * ignored.
 */
AFAPI af_err af_set_union(af_array *out, af_array first, af_array second, bool is_unique);

/**
 * The distinct values of a real vector, ascending, as a column. With `is_sorted`, the sort is
 * skipped.
 */
AFAPI af_err af_set_unique(af_array *out, af_array in, bool is_sorted);

/** Sorts a real array along `dim` (0 to 3). NaN is the greatest value. */
AFAPI af_err af_sort(af_array *out, af_array in, unsigned int dim, bool isAscending);

/**
 * Sorts `keys` as af_sort_index() does, and moves `values`, of the same shape and any type, with
 * them.
 */
AFAPI af_err af_sort_by_key(af_array *out_keys, af_array *out_values, af_array keys,
                            af_array values, unsigned int dim, bool isAscending);

/** af_sort(), and in `indices` (u32) where each element was. Equal elements keep their order. */
AFAPI af_err af_sort_index(af_array *out, af_array *indices, af_array in, unsigned int dim,
                           bool isAscending);

/**
 * Sums `vals` along `dim` over each run of equal neighbours in `keys`, an integer vector as long as
 * that dimension. `keys_out` is a column of the runs' keys, and `vals_out` has one position along
 * `dim` for each. Types are as in af_sum().
 */
AFAPI af_err af_sum_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals,
                           int dim);

/** af_sum_by_key() with `nanval` in place of each NaN. */
AFAPI af_err af_sum_by_key_nan(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals,
                               int dim, double nanval);

/** Where afx_search_sorted() puts a value among the elements that equal it. */
typedef enum {
    AFX_SIDE_LEFT = 0, /**< Before them: the result counts the lesser elements. */
    AFX_SIDE_RIGHT = 1 /**< After them: it counts those that are not greater. */
} afx_side;

/**
 * For each element of `values`, the position (u32) at which it would keep the vector `sorted` in
 * order, from 0 to its length. `sorted` ascends with any NaN last, as from af_sort(); that is not
 * checked. The arrays may have any two real types.
 */
AFAPI af_err afx_search_sorted(af_array *out, af_array sorted, af_array values, afx_side side);

#ifdef __cplusplus
}
#endif

#endif
