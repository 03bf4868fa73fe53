// Multiplies column x of matrix y by the Q of a packed QR, or by its adjoint, as LAPACK's unm2r
// does.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t rows, reflectors, packed_columns;
    int32_t adjoint, forming; // Q itself is wanted, so the columns start as the identity's
} ReflectParameters;

KERNEL(reflect);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS ReflectParameters
#define BUFFERS(X) X(T, columns) X(const T, packed) X(const T, taus)

ELEMENT {
    dim_t m = p->rows, count = p->reflectors;
    GLOBAL T *column = columns + i * m;
    if (p->forming) {
        for (dim_t row = 0; row < m; row++) column[row] = NAME(from_real)(row == x);
        count = within(x + 1, 0, count); // the later ones leave it as it is
    }
    for (dim_t step = 0; step < count; step++) {
        dim_t k = p->adjoint ? step : count - 1 - step;
        GLOBAL const T *v = packed + (y * p->packed_columns + k) * m; // v[k] counts as 1
        T tau = taus[y * p->reflectors + k], share = column[k];
        for (dim_t row = k + 1; row < m; row++)
            share = NAME(plus_product)(share, NAME(conjugated)(v[row]), column[row]);
        share = NAME(MULTIPLY)(p->adjoint ? NAME(conjugated)(tau) : tau, share);
        column[k] = NAME(SUBTRACT)(column[k], share);
        for (dim_t row = k + 1; row < m; row++)
            column[row] = NAME(minus_product)(column[row], v[row], share);
    }
}

#endif
