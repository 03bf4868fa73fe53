// Runs before and after NVIDIA's getrf, which may turn NaN into numbers, and give a singular matrix
// pivots that name no row. A matrix that held NaN becomes all NaN, and such a pivot swaps nothing.
// x and y are the row and the column, and z is the matrix.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t rows, steps;
    int32_t is_after, is_wide; // the pivots came in 64 bits
} LuGuardParameters;

KERNEL(lu_guard);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS LuGuardParameters
#define BUFFERS(X)                                                                                 \
    X(T, matrices)                                                                                 \
    X(uint64_t, had_nan) X(int32_t, pivots) X(const int64_t, wide_pivots) X(const int32_t, infos)

ELEMENT {
    if (!p->is_after) {
        PART size = NAME(rough_magnitude)(matrices[i]);
        if (size != size) had_nan[z] = 1; // from 0, and whichever point writes it
        return;
    }
    // A positive info only says that U has a zero on its diagonal.
    if (had_nan[z] || infos[z] < 0) matrices[i] = NAME(from_real)(NAN);
    if (y || x >= p->steps) return;
    dim_t at = z * p->steps + x, pivot = p->is_wide ? wide_pivots[at] : pivots[at];
    pivots[at] = (int32_t)(pivot > x && pivot <= p->rows ? pivot : x + 1);
}

#endif
