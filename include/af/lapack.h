/**
 * @file
 * Dense linear algebra.
 */
#ifndef AF_LAPACK_H
#define AF_LAPACK_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

AFAPI af_err af_cholesky(af_array *out, int *info, af_array in, bool is_upper);
AFAPI af_err af_cholesky_inplace(int *info, af_array in, bool is_upper);
AFAPI af_err af_det(double *det_real, double *det_imag, af_array in);
AFAPI af_err af_inverse(af_array *out, af_array in, af_mat_prop options);
AFAPI af_err af_is_lapack_available(bool *out);
AFAPI af_err af_lu(af_array *lower, af_array *upper, af_array *pivot, af_array in);
AFAPI af_err af_lu_inplace(af_array *pivot, af_array in, bool is_lapack_piv);
AFAPI af_err af_norm(double *out, af_array in, af_norm_type type, double p, double q);
AFAPI af_err af_pinverse(af_array *out, af_array in, double tol, af_mat_prop options);
AFAPI af_err af_qr(af_array *q, af_array *r, af_array *tau, af_array in);
AFAPI af_err af_qr_inplace(af_array *tau, af_array in);
AFAPI af_err af_rank(unsigned int *rank, af_array in, double tol);
AFAPI af_err af_solve(af_array *x, af_array a, af_array b, af_mat_prop options);
AFAPI af_err af_solve_lu(af_array *x, af_array a, af_array piv, af_array b, af_mat_prop options);
AFAPI af_err af_svd(af_array *u, af_array *s, af_array *vt, af_array in);
AFAPI af_err af_svd_inplace(af_array *u, af_array *s, af_array *vt, af_array in);

#ifdef __cplusplus
}
#endif

#endif
