// BLAS and LAPACKE by an af_dtype. The _work functions neither allocate nor print, given valid
// sizes.
#pragma once

#include <cblas.h>
#include <lapacke.h>

#include "backend/common/scalar.h"
#include "base/type.h"

#define REAL(type, name, ...)                                                                      \
    ((type) == f32 ? LAPACKE_s##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                         \
                   : LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define COMPLEX(type, name, ...)                                                                   \
    ((type) == c32 ? LAPACKE_c##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                         \
                   : LAPACKE_z##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define EITHER(type, real_name, complex_name, ...)                                                 \
    (type_is(type, KIND_COMPLEX) ? COMPLEX(type, complex_name, __VA_ARGS__)                        \
                                 : REAL(type, real_name, __VA_ARGS__))

static inline CBLAS_TRANSPOSE blas_adjoint(af_dtype type, bool adjoint) {
    return !adjoint ? CblasNoTrans : type_is(type, KIND_COMPLEX) ? CblasConjTrans : CblasTrans;
}

typedef struct {
    bool upper, unit, adjoint;
} Triangle;

// Solves with a triangle of `a`, which is n x n, in place of `b`. Both are contiguous.
static inline void blas_solve(af_dtype type, Triangle triangle, int n, int columns, const void *a,
                              void *b) {
    CBLAS_UPLO part = triangle.upper ? CblasUpper : CblasLower;
    CBLAS_DIAG diagonal = triangle.unit ? CblasUnit : CblasNonUnit;
    CBLAS_TRANSPOSE op = blas_adjoint(type, triangle.adjoint);
    Scalar one = scalar_from_double(type, 1);
    // For one column, trsm would spend most of its time copying the matrix.
#define SOLVE(prefix, alpha)                                                                       \
    (columns == 1 ? cblas_##prefix##trsv(CblasColMajor, part, op, diagonal, n, a, n, b, 1)         \
                  : cblas_##prefix##trsm(CblasColMajor, CblasLeft, part, op, diagonal, n, columns, \
                                         alpha, a, n, b, n))
    switch (type) {
    case f32: SOLVE(s, 1); break;
    case f64: SOLVE(d, 1); break;
    case c32: SOLVE(c, &one); break;
    default: SOLVE(z, &one);
    }
#undef SOLVE
}
