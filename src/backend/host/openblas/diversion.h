// LAPACK's calls of some of its own routines, and of BLAS's, which libaf may do in their place.
#pragma once

#include <stddef.h>

#include "backend/host/openblas/routines.h"

// The complex routines are the Hermitian and unitary ones.
typedef enum {
    INNER_GEMM,
    INNER_GEMV,
    INNER_SYMV,
    INNER_SYR2K,
    INNER_GEQRF,
    INNER_ORGQR,
    INNER_ORMQR,
    INNER_ORMLQ,
} InnerRoutine;

// The arguments that the routine has, by their names in Fortran.
typedef struct {
    InnerRoutine routine;
    af_dtype type;
    const char *side, *uplo, *trans, *transb;
    const int *m, *n, *k, *lda, *ldb, *ldc, *incx, *incy, *lwork;
    void *alpha, *beta, *a, *b, *c, *x, *y, *tau, *work;
    int *info;
    size_t side_length, trans_length;
} InnerCall;

typedef struct Diversion {
    bool (*takes)(const struct Diversion *diversion, const InnerCall *call); // or else declines
} Diversion;

// Offers it the calls that LAPACK makes on this thread, until this is given null.
EXPORTED void libaf_lapack_divert(const Diversion *diversion);
