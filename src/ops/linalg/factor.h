// Factorisations of f32, f64, c32 and c64 matrices, batched along dimensions 2 and 3.
//
// Those that work in place take a contiguous, stored array; see write_into for what may be written
// to. They allocate what they need first, so running out of memory leaves the matrices unchanged.
#pragma once

#include "backend/interface/lapack.h"

// backend_lapack, unless the call has failed or there is nothing to do.
int run_lapack(Call *call, LapackJob job);

// Up to this side, a plain kernel does a whole batch sooner than a library does it matrix by
// matrix.
enum { SMALL_SIDE = 20 };

// Packs L and U into `a`. Gives LAPACK's pivots, or else the order of the rows, as s32.
Array *factor_lu(Call *call, Array *a, bool lapack_pivots);

// Packs R and the reflectors into `a`, and gives their factors tau.
Array *factor_qr(Call *call, Array *a);

// The square Q of a packed QR.
Array *form_q(Call *call, Array *packed, Array *tau);

// Factors one triangle of `a` in place, and gives it without the other. *info is 0, or the order of
// the first leading minor that is not positive definite.
Array *factor_cholesky(Call *call, Array *a, bool upper, int *info);

// The conjugate transposes, in a buffer of their own.
Array *adjoint(Call *call, Array *a);

typedef enum { SVD_VALUES, SVD_THIN, SVD_FULL } SvdKind;

typedef struct {
    Array *u, *s, *vt; // only `s` for SVD_VALUES
} Svd;

// These three leave `a` as it is, and fail if they meet NaN or infinity.
Svd singular_decomposition(Call *call, Array *a, SvdKind kind);

// The ascending eigenvalues of Hermitian matrices, from one triangle. `vectors` may be null.
Array *hermitian_eigenvalues(Call *call, Array *a, bool upper, Array **vectors);

// The complex eigenvalues of any square matrices. `vectors` may be null.
Array *eigenvalues(Call *call, Array *a, Array **vectors);
