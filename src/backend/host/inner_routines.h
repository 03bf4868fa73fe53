// The large steps inside LAPACK's SVD and eigh, done on the pool.
#pragma once

#include "backend/host/blas.h"
#include "backend/host/openblas/diversion.h"

typedef struct {
    Diversion diversion; // for libaf_lapack_divert
    Blas blas;
    void *work;
} InnerRoutines;

// The elements of `work` for an m x n matrix with m >= n, or 0 if it is too small to gain.
size_t inner_routines_workspace(dim_t m, dim_t n);

InnerRoutines inner_routines(Blas blas, void *work);
