/**
 * @file
 * Statistics.
 */
#ifndef AF_STATISTICS_H
#define AF_STATISTICS_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

AFAPI af_err af_corrcoef(double *realVal, double *imagVal, af_array X, af_array Y);
AFAPI af_err af_cov(af_array *out, af_array X, af_array Y, bool isbiased);
AFAPI af_err af_cov_v2(af_array *out, af_array X, af_array Y, af_var_bias bias);
AFAPI af_err af_mean(af_array *out, af_array in, dim_t dim);
AFAPI af_err af_mean_all(double *real, double *imag, af_array in);
AFAPI af_err af_mean_all_weighted(double *real, double *imag, af_array in, af_array weights);
AFAPI af_err af_mean_weighted(af_array *out, af_array in, af_array weights, dim_t dim);
AFAPI af_err af_meanvar(af_array *mean, af_array *var, af_array in, af_array weights,
                        af_var_bias bias, dim_t dim);
AFAPI af_err af_median(af_array *out, af_array in, dim_t dim);
AFAPI af_err af_median_all(double *realVal, double *imagVal, af_array in);
AFAPI af_err af_stdev(af_array *out, af_array in, dim_t dim);
AFAPI af_err af_stdev_all(double *real, double *imag, af_array in);
AFAPI af_err af_stdev_all_v2(double *real, double *imag, af_array in, af_var_bias bias);
AFAPI af_err af_stdev_v2(af_array *out, af_array in, af_var_bias bias, dim_t dim);
AFAPI af_err af_topk(af_array *values, af_array *indices, af_array in, int k, int dim,
                     af_topk_function order);
AFAPI af_err af_var(af_array *out, af_array in, bool isbiased, dim_t dim);
AFAPI af_err af_var_all(double *realVal, double *imagVal, af_array in, bool isbiased);
AFAPI af_err af_var_all_v2(double *realVal, double *imagVal, af_array in, af_var_bias bias);
AFAPI af_err af_var_all_weighted(double *realVal, double *imagVal, af_array in, af_array weights);
AFAPI af_err af_var_v2(af_array *out, af_array in, af_var_bias bias, dim_t dim);
AFAPI af_err af_var_weighted(af_array *out, af_array in, af_array weights, dim_t dim);

#ifdef __cplusplus
}
#endif

#endif
