/**
 * @file
 * Matrix products and transposition.
 */
#include <af/cxx.h>

#ifndef AF_BLAS_H
#define AF_BLAS_H

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The sum of products of two vectors of one floating-point type. AF_MAT_CONJ conjugates a side.
 */
AFAPI af_err af_dot(af_array *out, af_array lhs, af_array rhs, af_mat_prop optLhs,
                    af_mat_prop optRhs);

/** af_dot(), returned to the host. `imag` may be null for a real result. */
AFAPI af_err af_dot_all(double *real, double *imag, af_array lhs, af_array rhs, af_mat_prop optLhs,
                        af_mat_prop optRhs);

/**
 * `*C = alpha * op(A) * op(B) + beta * *C`, with `alpha` and `beta` in the arrays' type. A null
 * `*C` receives a new array and `beta` is ignored; otherwise `*C` is written in place.
 */
AFAPI af_err af_gemm(af_array *C, af_mat_prop opA, af_mat_prop opB, const void *alpha, af_array A,
                     af_array B, const void *beta);

/**
 * Multiplies matrices of one type, each as it is (AF_MAT_NONE), transposed or conjugate-transposed.
 * Dimensions 2 and 3 are batches, and broadcast. One side may be sparse; the result is dense.
 * Integers and b8 give the type of their af_sum() and wrap on overflow, except that s8 gives f32.
 */
AFAPI af_err af_matmul(af_array *out, af_array lhs, af_array rhs, af_mat_prop optLhs,
                       af_mat_prop optRhs);

/** Swaps dimensions 0 and 1, conjugating on request. */
AFAPI af_err af_transpose(af_array *out, af_array in, bool conjugate);

/** af_transpose() that replaces the value of the handle `in`. */
AFAPI af_err af_transpose_inplace(af_array in, bool conjugate);

#ifdef __cplusplus
}
#endif

#endif
