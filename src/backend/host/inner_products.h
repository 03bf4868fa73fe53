// The pool for LAPACK's routines that are too long to block anew.
#pragma once

#include "backend/host/blas.h"
#include "backend/host/openblas/routines.h"

// For libaf_blas_divert. `blas` must outlive it.
Diversion inner_products_on_pool(const Blas *blas);
