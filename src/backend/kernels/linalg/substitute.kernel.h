// The steps of a solve for one column of `b`, in place: swap its rows, then substitute forward
// through the lower triangle of `a`, then back through the upper one. Each step is optional.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t side;
    int32_t swap, forward, back, unit_lower, unit_upper;
} SubstituteParameters;

KERNEL(substitute);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS SubstituteParameters
#define BUFFERS(X) X(T, sides) X(const T, matrices) X(const int32_t, pivots)

INLINE void NAME(steps)(BUFFERS(BUFFER_PARAMETER) const PARAMETERS *p, dim_t y, dim_t i, dim_t n) {
    GLOBAL T *b = sides + i * n;
    GLOBAL const T *a = matrices + y * n * n;
    for (dim_t k = 0; k < n && p->swap; k++) {
        dim_t other = pivots[y * n + k] - 1;
        T swapped = b[k];
        b[k] = b[other];
        b[other] = swapped;
    }
    for (dim_t row = 0; row < n && p->forward; row++) {
        T rest = b[row];
        for (dim_t k = 0; k < row; k++) rest = NAME(minus_product)(rest, a[k * n + row], b[k]);
        b[row] = p->unit_lower ? rest : NAME(DIVIDE)(rest, a[row * n + row]);
    }
    for (dim_t row = n - 1; row >= 0 && p->back; row--) {
        T rest = b[row];
        for (dim_t k = n - 1; k > row; k--) rest = NAME(minus_product)(rest, a[k * n + row], b[k]);
        b[row] = p->unit_upper ? rest : NAME(DIVIDE)(rest, a[row * n + row]);
    }
}

// x is the column, and y the matrix. The commonest sides are constants, which unrolls the loops.
ELEMENT {
    if (p->side == 3) NAME(steps)(BUFFERS(BUFFER_ARGUMENT) p, y, i, 3);
    else if (p->side == 4) NAME(steps)(BUFFERS(BUFFER_ARGUMENT) p, y, i, 4);
    else NAME(steps)(BUFFERS(BUFFER_ARGUMENT) p, y, i, p->side);
}

#endif
