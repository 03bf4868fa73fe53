// Products of a large matrix with a vector, over the pool. They are cut by their shape alone.
#pragma once

#include "backend/host/blas.h"

typedef struct {
    void *at;
    int step; // positive
} Subvector;

// y = alpha * op(a) * x + beta * y
typedef struct {
    Submatrix a;
    af_mat_prop op;
    Subvector x, y;
    const void *alpha, *beta;
} VectorProduct;

// Both give false, with nothing done, where the product is too small to share.
bool blas_share_gemv(VectorProduct product);

// With one triangle of a Hermitian matrix. `work` has so many elements.
bool blas_share_hemv(VectorProduct product, bool upper, void *work);
size_t hemv_workspace(dim_t side);
