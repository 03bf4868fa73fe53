/**
 * @file
 * Dense linear algebra.
 *
 * Matrices are f32, f64, c32 or c64, and results have their type unless stated. Below, a matrix is
 * m x n and k is the lesser side. Functions that give arrays work on each matrix of a batch, along
 * dimensions 2 and 3. An empty array gives empty results.
 */
#include <af/cxx.h>

#ifndef AF_LAPACK_H
#define AF_LAPACK_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The triangle U with `in` = U^H U, or L with `in` = L L^H, read from the same triangle of `in`.
 * `*info` is 0, or the order of the first leading minor that is not positive definite: the call
 * then still succeeds, but the factor is incomplete.
 */
AFAPI af_err af_cholesky(af_array *out, int *info, af_array in, bool is_upper);

/** af_cholesky() that makes the factor the value of `in`. */
AFAPI af_err af_cholesky_inplace(int *info, af_array in, bool is_upper);

/** The determinant of one square matrix; 1 if it is empty. `det_imag` may be null for a real one.
 */
AFAPI af_err af_det(double *det_real, double *det_imag, af_array in);

/** The inverse of a square matrix; AF_ERR_ARG if it is singular. `options` must be AF_MAT_NONE. */
AFAPI af_err af_inverse(af_array *out, af_array in, af_mat_prop options);

/** Whether the active backend was built with the factorisations. */
AFAPI af_err af_is_lapack_available(bool *out);

/**
 * Factors with partial pivoting, so that row `pivot[i]` of `in` is row i of `lower` * `upper`.
 * `lower` is m x k with a unit diagonal, `upper` is k x n, and `pivot` holds m s32 values from 0.
 * A singular matrix is no error.
 */
AFAPI af_err af_lu(af_array *lower, af_array *upper, af_array *pivot, af_array in);

/**
 * af_lu() that packs both factors into `in`. With `is_lapack_piv`, `pivot` instead holds the k
 * rows, counted from 1, that were swapped with rows 1 to k in turn, as af_solve_lu() needs.
 */
AFAPI af_err af_lu_inplace(af_array *pivot, af_array in, bool is_lapack_piv);

/**
 * A norm of any floating-point array; 0 if it is empty. The vector norms take all elements, so
 * AF_NORM_VECTOR_2 of a matrix is its Frobenius norm. AF_NORM_MATRIX_L_PQ is the `q`-norm of the
 * columns' `p`-norms. AF_NORM_MATRIX_2 gives AF_ERR_NOT_SUPPORTED: see af_svd().
 */
AFAPI af_err af_norm(double *out, af_array in, af_norm_type type, double p, double q);

/**
 * The n x m pseudo-inverse. Singular values below `tol` * max(m, n) times the largest count as
 * zero; 1e-6 suits single precision and 1e-12 double. `options` must be AF_MAT_NONE.
 */
AFAPI af_err af_pinverse(af_array *out, af_array in, double tol, af_mat_prop options);

/**
 * `in` = `q` * `r`, with `q` m x m and unitary, and `r` m x n and upper triangular. `tau` holds the
 * factors of the k Householder reflectors.
 */
AFAPI af_err af_qr(af_array *q, af_array *r, af_array *tau, af_array in);

/** af_qr() that packs R, and below it the reflectors, into `in`, as LAPACK's geqrf does. */
AFAPI af_err af_qr_inplace(af_array *tau, af_array in);

/** The number of singular values of one matrix that exceed `tol`, which is absolute. */
AFAPI af_err af_rank(unsigned int *rank, af_array in, double tol);

/**
 * Solves `a` * `x` = `b`, where `a` and `b` have one type, the same rows and the same batch. A
 * singular square `a` gives AF_ERR_ARG. Any other shape, of any rank, gives the least-squares
 * solution of least length. With AF_MAT_LOWER or AF_MAT_UPPER only that triangle of a square `a` is
 * read, and adding AF_MAT_DIAG_UNIT takes its diagonal for ones.
 */
AFAPI af_err af_solve(af_array *x, af_array a, af_array b, af_mat_prop options);

/**
 * af_solve() from the square `a` and the `piv` that af_lu_inplace() gives with `is_lapack_piv`.
 * `options` must be AF_MAT_NONE.
 */
AFAPI af_err af_solve_lu(af_array *x, af_array a, af_array piv, af_array b, af_mat_prop options);

/**
 * `in` = `u` * S * `vt`, with `u` m x m and `vt` n x n, both unitary. `s` holds the diagonal of S:
 * k real values, descending. NaN or infinity in `in` gives AF_ERR_ARG.
 */
AFAPI af_err af_svd(af_array *u, af_array *s, af_array *vt, af_array in);

/** af_svd() for m >= n, after which the elements of `in` are unspecified. */
AFAPI af_err af_svd_inplace(af_array *u, af_array *s, af_array *vt, af_array in);

/**
 * The eigen-decomposition of a symmetric or Hermitian matrix. `values` holds n real eigenvalues,
 * ascending, and column i of the unitary `vectors` belongs to the i-th. `vectors` may be null,
 * which saves most of the time. Only one triangle is read: the upper with AF_MAT_UPPER, and the
 * lower with AF_MAT_LOWER or AF_MAT_NONE. NaN or infinity in it gives AF_ERR_ARG.
 */
AFAPI af_err afx_eigh(af_array *values, af_array *vectors, af_array in, af_mat_prop options);

/**
 * The eigen-decomposition of any square matrix. `values` holds n eigenvalues in no set order,
 * except that a real matrix's conjugate pairs are neighbours, with the positive imaginary part
 * first. Column i of `vectors` has length 1, and `in` times it is the i-th value times it. Both are
 * complex, even for a real matrix. `vectors` may be null, which saves time. `options` must be
 * AF_MAT_NONE. NaN or infinity in `in` gives AF_ERR_ARG.
 */
AFAPI af_err afx_eig(af_array *values, af_array *vectors, af_array in, af_mat_prop options);

#ifdef __cplusplus
}
#endif

#endif
