// Householder reflectors in LAPACK's packed form, applied in wide blocks by matrix products.
//
// LAPACK's own routines use blocks of 32, and spend as long copying rows and subtracting element by
// element as they do multiplying.
#pragma once

#include "backend/host/blas.h"

// The elements of `work` that these need, to apply `count` reflectors to a matrix of this shape.
size_t reflectors_workspace(dim_t rows, dim_t columns, dim_t count);

// geqrf.
void reflectors_factor(Blas blas, Submatrix a, void *tau, void *work);

// ungqr: replaces the `count` reflectors in a matrix with as many columns of their product.
void reflectors_form(Blas blas, Submatrix a, int count, const void *tau, void *work);

// unmqr from the left, with a reflector in each column of `packed`.
void reflectors_apply(Blas blas, Submatrix packed, const void *tau, bool adjoint, Submatrix c,
                      void *work);

// unmlq from the right, with a reflector in each row of `packed`.
void reflectors_apply_to_rows(Blas blas, Submatrix packed, const void *tau, Submatrix c,
                              void *work);
