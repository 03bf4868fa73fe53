// Flags a matrix whose rows differ widely in scale, which misleads partial pivoting, or whose scale
// is near an end of the range.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t rows, columns;
} BadlyScaledParameters;

KERNEL(badly_scaled);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS BadlyScaledParameters
#define BUFFERS(X) X(uint8_t, flags) X(const T, matrices)

INLINE bool NAME(is_badly_scaled)(GLOBAL const T *a, dim_t rows, dim_t columns) {
    PART least = GREATEST, most = 0, limit = GREATEST_SCALE * 0x1p-40F;
    for (dim_t row = 0; row < rows; row++) {
        PART peak = 0;
        for (dim_t column = 0; column < columns; column++) {
            PART size = NAME(rough_magnitude)(a[row + column * rows]);
            peak = size > peak ? size : peak;
        }
        least = peak < least ? peak : least;
        most = peak > most ? peak : most;
    }
    return (least < most * 0x1p-10F) | (most > limit) | (least < 1 / limit);
}

// The commonest sides are constants, which unrolls the loops.
ELEMENT {
    GLOBAL const T *a = matrices + i * p->rows * p->columns;
    if (p->columns == 3) flags[i] = NAME(is_badly_scaled)(a, 3, 3);
    else if (p->columns == 4) flags[i] = NAME(is_badly_scaled)(a, 4, 4);
    else flags[i] = NAME(is_badly_scaled)(a, p->rows, p->columns);
}

#endif
