// Householder reflectors in LAPACK's packed form, applied in wide blocks by matrix products.
//
// LAPACK's own routines use blocks of 32, and spend as long copying rows and subtracting element by
// element as they do multiplying.
#pragma once

#include "base/type.h"

// Part of a column-major matrix of f32, f64, c32 or c64.
typedef struct {
    af_dtype type;
    int rows, columns, pitch;
    void *at;
} Submatrix;

// What is left after the first rows and columns.
static inline Submatrix submatrix_from(Submatrix a, int row, int column) {
    char *at = (char *)a.at + ((dim_t)column * a.pitch + row) * type_size(a.type);
    return (Submatrix){a.type, a.rows - row, a.columns - column, a.pitch, at};
}

// The elements of `work` that these need, to apply `count` reflectors to a matrix of this shape.
size_t reflectors_workspace(dim_t rows, dim_t columns, dim_t count);

// geqrf.
void reflectors_factor(Submatrix a, void *tau, void *work);

// ungqr: replaces the `count` reflectors in a square matrix with their product.
void reflectors_form(Submatrix a, int count, const void *tau, void *work);

// unmqr from the left, with a reflector in each column of `packed`.
void reflectors_apply(Submatrix packed, const void *tau, bool adjoint, Submatrix c, void *work);
