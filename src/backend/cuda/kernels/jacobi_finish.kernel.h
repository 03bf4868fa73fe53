// Puts the results of a Jacobi method as LAPACK would give them, unless it has not converged: the
// values without the scale, the wanted columns of the left vectors, and V^H in place of V.
// x and y are the row and the column, and z is the matrix.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    int32_t rows, columns, left_columns, has_right;
} JacobiFinishParameters;

KERNEL(jacobi_finish);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS JacobiFinishParameters
#define BUFFERS(X)                                                                                 \
    X(PART, values)                                                                                \
    X(T, left)                                                                                     \
    X(T, right) X(const T, u) X(const T, v) X(const PART, factors) X(const int32_t, infos)

ELEMENT {
    dim_t m = p->rows, n = p->columns;
    if (infos[z]) return;
    if (!y && x < n) values[z * n + x] /= factors[z];
    if (p->left_columns) left[i] = u[(z * m + y) * m + x];
    if (p->has_right && x < n && y < n)
        right[(z * n + y) * n + x] = NAME(conjugated)(v[(z * n + x) * n + y]);
}

#endif
