// Factors one small matrix of a batch in place, as LAPACK's getrf does.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    int32_t rows, columns;
} SmallLuParameters;

KERNEL(small_lu);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS SmallLuParameters
#define BUFFERS(X) X(T, matrices) X(int32_t, pivots)

ELEMENT {
    int m = p->rows, n = p->columns, steps = m < n ? m : n;
    GLOBAL T *a = matrices + i * m * n;
    for (int k = 0; k < steps; k++) {
        GLOBAL T *column = a + k * m;
        int pivot = k;
        PART largest = NAME(rough_magnitude)(column[k]);
        for (int row = k + 1; row < m; row++) {
            PART size = NAME(rough_magnitude)(column[row]);
            pivot = size > largest ? row : pivot;
            largest = size > largest ? size : largest;
        }
        pivots[i * steps + k] = pivot + 1;
        if (largest == 0) continue;
        for (int j = 0; j < n; j++) {
            T swapped = a[j * m + k];
            a[j * m + k] = a[j * m + pivot];
            a[j * m + pivot] = swapped;
        }
        T divisor = column[k];
        for (int row = k + 1; row < m; row++) column[row] = NAME(DIVIDE)(column[row], divisor);
        for (int row = k + 1; row < m; row++) {
            T factor = column[row];
            for (int j = k + 1; j < n; j++)
                a[j * m + row] = NAME(minus_product)(a[j * m + row], factor, a[j * m + k]);
        }
    }
}

#endif
