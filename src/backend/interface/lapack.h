// The dense factorisations that a backend supplies: LAPACK's routines, on batches of matrices.
#pragma once

#include "backend/common/array/array.h"

// `a` is m x n. A routine overwrites the operands in [brackets] and fills those in <angles>.
typedef enum {
    ROUTINE_LU,         // getrf: [a], <vector> of s32 pivots
    ROUTINE_CHOLESKY,   // potrf: [a], whose other triangle may be spoilt; `upper`
    ROUTINE_QR,         // geqrf: [a], <vector> of tau
    ROUTINE_FORM_Q,     // ungqr: [a], vector of tau
    ROUTINE_APPLY_Q,    // unmqr: a, vector of tau, [b]; `adjoint`
    ROUTINE_TRIANGULAR, // trsm: a, [b]; `upper`, `unit`
    ROUTINE_SVD,  // gesvd: [a] with m >= n, <vector>, and with `vectors` <b> = U and <c> = V^H
    ROUTINE_EIGH, // heevd: [a], <vector>; `upper`, `vectors`
    ROUTINE_EIG,  // geev: [a], complex <vector>, and with `vectors` complex <b>
} Routine;

// The operands are null or else stored, contiguous and not empty, with sides that fit an int, and
// have the same batch extents. `a` is f32, f64, c32 or c64.
//
// For SVD, eigh and eig, complex matrices have room for one more column after their last. OpenBLAS
// 0.3.21's complex gemv reads one stride beyond a vector, and these routines pass it rows.
typedef struct {
    Routine routine;
    Array *a, *vector, *b, *c;
    bool upper, unit, adjoint, vectors;
} LapackJob;

// Gives the first `info` of the batch that is not 0, for Cholesky, SVD, eigh and eig. Otherwise 0.
int backend_lapack(Call *call, const LapackJob *job);

bool backend_has_lapack(void);

static inline dim_t matrix_count(const Array *a) { return a->dims.n[2] * a->dims.n[3]; }

// The bytes from the start of an operand's buffer to one matrix of its batch.
static inline size_t matrix_offset(const Array *a, dim_t matrix) {
    return (size_t)((a->layout.offset + matrix * a->dims.n[0] * a->dims.n[1]) * type_size(a->type));
}

// One matrix of an operand, on a backend whose blocks are addresses. Null for a null operand.
static inline void *matrix_address(const Array *a, dim_t matrix) {
    return a ? (char *)a->layout.buffer->memory + matrix_offset(a, matrix) : NULL;
}
