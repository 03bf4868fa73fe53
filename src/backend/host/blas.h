// BLAS by an af_dtype.
#pragma once

#include <cblas.h>

#include "backend/common/array/scalar.h"
#include "base/type.h"

static inline CBLAS_TRANSPOSE blas_adjoint(af_dtype type, bool adjoint) {
    return !adjoint ? CblasNoTrans : type_is(type, KIND_COMPLEX) ? CblasConjTrans : CblasTrans;
}

typedef struct {
    void *at;
    int pitch;
    CBLAS_TRANSPOSE op; // not used for a result
} BlasMatrix;

// c = alpha * op(a) * op(b) + beta * c, where c is m x n and each sum has k terms.
static inline void blas_multiply(af_dtype type, int m, int n, int k, Scalar alpha, BlasMatrix a,
                                 BlasMatrix b, Scalar beta, BlasMatrix c) {
#define MULTIPLY(prefix, alpha, beta)                                                              \
    cblas_##prefix##gemm(CblasColMajor, a.op, b.op, m, n, k, alpha, a.at, a.pitch, b.at, b.pitch,  \
                         beta, c.at, c.pitch)
    switch (type) {
    case f32: MULTIPLY(s, alpha.f32, beta.f32); break;
    case f64: MULTIPLY(d, alpha.f64, beta.f64); break;
    case c32: MULTIPLY(c, &alpha, &beta); break;
    default: MULTIPLY(z, &alpha, &beta);
    }
#undef MULTIPLY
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
