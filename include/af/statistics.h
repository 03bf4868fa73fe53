/**
 * @file
 * Statistics.
 */
#include <af/cxx.h>

#ifndef AF_STATISTICS_H
#define AF_STATISTICS_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Pearson's correlation over every element of two real arrays of one shape and type. `imagVal` may
 * be null.
 */
AFAPI af_err af_corrcoef(double *realVal, double *imagVal, af_array X, af_array Y);

/** Deprecated: af_cov_v2(), where `isbiased` chooses AF_VARIANCE_SAMPLE. */
AFAPI af_err af_cov(af_array *out, af_array X, af_array Y, bool isbiased);

/**
 * The covariance of each column of `X` with the same column of `Y`, as a row. They are real, and of
 * one shape and type. Deviations are taken from the mean of the whole matrix, not of the column.
 * Types and `bias` are as in af_var_v2().
 */
AFAPI af_err af_cov_v2(af_array *out, af_array X, af_array Y, af_var_bias bias);

/**
 * The mean along `dim` (0 to 3), which shrinks to 1. Floating-point types stay, 64-bit integers
 * give f64, and the others f32.
 */
AFAPI af_err af_mean(af_array *out, af_array in, dim_t dim);

/** The mean of every element; NaN if there are none. `imag` may be null for a real array. */
AFAPI af_err af_mean_all(double *real, double *imag, af_array in);

/** af_mean_all() with weights as in af_mean_weighted(). */
AFAPI af_err af_mean_all_weighted(double *real, double *imag, af_array in, af_array weights);

/** af_mean() with `weights` (f32 or f64), each of whose extents is that of `in` or 1. */
AFAPI af_err af_mean_weighted(af_array *out, af_array in, af_array weights, dim_t dim);

/**
 * af_mean() and af_var_v2(), weighted unless `weights` is null or empty. AF_VARIANCE_SAMPLE then
 * divides by the total weight less 1.
 */
AFAPI af_err af_meanvar(af_array *mean, af_array *var, af_array in, af_array weights,
                        af_var_bias bias, dim_t dim);

/**
 * The median of a real array along `dim`, which shrinks to 1: the mean of the middle two where the
 * extent is even. NaN is the greatest value. Types are as in af_mean(), but an extent of 1 leaves
 * the array as it is. An empty array is an error.
 */
AFAPI af_err af_median(af_array *out, af_array in, dim_t dim);

/** af_median() over every element. `imagVal` may be null. */
AFAPI af_err af_median_all(double *realVal, double *imagVal, af_array in);

/** Deprecated: af_stdev_v2() with AF_VARIANCE_POPULATION. */
AFAPI af_err af_stdev(af_array *out, af_array in, dim_t dim);

/** Deprecated: af_stdev_all_v2() with AF_VARIANCE_POPULATION. */
AFAPI af_err af_stdev_all(double *real, double *imag, af_array in);

/** The square root of af_var_all_v2(), for a real array. */
AFAPI af_err af_stdev_all_v2(double *real, double *imag, af_array in, af_var_bias bias);

/** The square root of af_var_v2(), for a real array. */
AFAPI af_err af_stdev_v2(af_array *out, af_array in, af_var_bias bias, dim_t dim);

/**
 * The `k` greatest or least elements of a real array along `dim`, the most extreme first, and their
 * positions (u32). Equal ones keep their order, and NaN is the greatest. A `dim` of -1 means the
 * first that is longer than 1.
 */
AFAPI af_err af_topk(af_array *values, af_array *indices, af_array in, int k, int dim,
                     af_topk_function order);

/** Deprecated: af_var_v2(), where `isbiased` chooses AF_VARIANCE_SAMPLE. */
AFAPI af_err af_var(af_array *out, af_array in, bool isbiased, dim_t dim);

/** Deprecated: af_var_all_v2(), where `isbiased` chooses AF_VARIANCE_SAMPLE. */
AFAPI af_err af_var_all(double *realVal, double *imagVal, af_array in, bool isbiased);

/** af_var_v2() over every element. `imagVal` may be null for a real array. */
AFAPI af_err af_var_all_v2(double *realVal, double *imagVal, af_array in, af_var_bias bias);

/** af_var_weighted() over every element. */
AFAPI af_err af_var_all_weighted(double *realVal, double *imagVal, af_array in, af_array weights);

/**
 * The variance along `dim`, in the type that af_mean() gives. AF_VARIANCE_SAMPLE divides by n - 1,
 * the others by n. Complex deviations are squared without conjugating.
 */
AFAPI af_err af_var_v2(af_array *out, af_array in, af_var_bias bias, dim_t dim);

/** The population variance with weights as in af_mean_weighted(). f16 gives f32. */
AFAPI af_err af_var_weighted(af_array *out, af_array in, af_array weights, dim_t dim);

/**
 * How afx_quantile() estimates a quantile that lies between two elements, by NumPy's names. A
 * number is the method's in Hyndman and Fan (1996). Those that pick an element keep the array's
 * type.
 */
typedef enum {
    AFX_QUANTILE_LINEAR = 0,                    /**< 7: interpolates at the rank q (n - 1). */
    AFX_QUANTILE_LOWER = 1,                     /**< Picks the element below that rank. */
    AFX_QUANTILE_HIGHER = 2,                    /**< Picks the one above it. */
    AFX_QUANTILE_NEAREST = 3,                   /**< Picks the nearer, or in a tie the even rank. */
    AFX_QUANTILE_MIDPOINT = 4,                  /**< The mean of those two. */
    AFX_QUANTILE_INVERTED_CDF = 5,              /**< 1: picks an element. */
    AFX_QUANTILE_AVERAGED_INVERTED_CDF = 6,     /**< 2. */
    AFX_QUANTILE_CLOSEST_OBSERVATION = 7,       /**< 3: picks an element. */
    AFX_QUANTILE_INTERPOLATED_INVERTED_CDF = 8, /**< 4. */
    AFX_QUANTILE_HAZEN = 9,                     /**< 5. */
    AFX_QUANTILE_WEIBULL = 10,                  /**< 6. */
    AFX_QUANTILE_MEDIAN_UNBIASED = 11,          /**< 8. */
    AFX_QUANTILE_NORMAL_UNBIASED = 12           /**< 9. */
} afx_quantile_method;

/** What afx_quantile() does with a line that holds NaN. */
typedef enum {
    AFX_NAN_PROPAGATE = 0, /**< All its quantiles are NaN, as in `numpy.quantile`. */
    AFX_NAN_OMIT = 1       /**< Only its other elements count, as in `numpy.nanquantile`. */
} afx_nan_policy;

/**
 * Quantiles of a real array along `dim`, which must not be empty. `q` is `count` fractions from 0
 * to 1, in any order, and the result has a position along `dim` for each. Floating-point types
 * stay. Interpolated integers give f64, or f32 on a device that lacks it.
 */
AFAPI af_err afx_quantile(af_array *out, af_array in, unsigned int count, const double *q, int dim,
                          afx_quantile_method method, afx_nan_policy nan_policy);

#ifdef __cplusplus
}
#endif

#endif
