// Flags a diagonal element of a square matrix that is zero. In a packed LU, it also flags one that
// is no more than the rounding error of a term that was subtracted to make it: a test that the
// scale of rows and columns does not sway.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t side;
    int32_t is_lu;
} LostPivotsParameters;

KERNEL(lost_pivots);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS LostPivotsParameters
#define BUFFERS(X) X(uint8_t, lost) X(const T, matrices)

// x is the position on the diagonal, and y the matrix.
ELEMENT {
    dim_t n = p->side, terms = p->is_lu ? x : 0;
    GLOBAL const T *row = matrices + y * n * n + x;
    GLOBAL const T *column = matrices + i * n;
    PART four_roundings = sizeof(PART) == 4 ? 4.76837158e-7f : 8.8817842e-16f;
    PART limit = NAME(rough_magnitude)(column[x]) / four_roundings;
    // No element of L exceeds 1 by much, so the column alone nearly always settles it.
    int suspect = 0, found = limit == 0;
    for (dim_t k = 0; k < terms; k++) suspect |= 2 * NAME(rough_magnitude)(column[k]) > limit;
    for (dim_t k = 0; k < terms && suspect; k++)
        found |= NAME(rough_magnitude)(NAME(MULTIPLY)(row[k * n], column[k])) > limit;
    lost[i] = (uint8_t)found;
}

#endif
