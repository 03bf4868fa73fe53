// Factors one small matrix of a batch in place, as LAPACK's potrf does, and gives its `info`.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

// The steps of a lower triangle. With them swapped, the same sums give the upper factor.
typedef struct {
    int32_t side, down, across;
} SmallCholeskyParameters;

KERNEL(small_cholesky);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS SmallCholeskyParameters
#define BUFFERS(X) X(T, matrices) X(int32_t, infos)

ELEMENT {
    int n = p->side, down = p->down, across = p->across, info = 0;
    GLOBAL T *a = matrices + i * n * n;
    for (int j = 0; j < n && !info; j++) {
        GLOBAL T *column = a + j * across;
        for (int k = 0; k < j; k++) {
            T factor = NAME(conjugated)(a[k * across + j * down]);
            for (int row = j * down; row < n * down; row += down)
                column[row] = NAME(minus_product)(column[row], a[k * across + row], factor);
        }
        PART square = NAME(real_of)(column[j * down]);
        if (square > 0) {
            PART root = MATH(sqrt)(square);
            column[j * down] = NAME(from_real)(root);
            for (int row = (j + 1) * down; row < n * down; row += down)
                column[row] = NAME(MULTIPLY)(column[row], NAME(from_real)(1 / root));
        } else {
            info = j + 1;
        }
    }
    infos[i] = info;
}

#endif
