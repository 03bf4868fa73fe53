// Factorisations into triangles, in LAPACK's forms.
#pragma once

#include "backend/host/blas.h"

// getrf.
void lu_factor(Blas blas, Submatrix a, int *pivots);

// potrf, except that it leaves junk in the other triangle. Gives `info`.
int cholesky_factor(Blas blas, Submatrix a, bool upper);
