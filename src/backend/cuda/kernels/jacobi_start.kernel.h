// Copies one matrix of a batch, scaled by a power of two so that its sum of squares is in range.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    int32_t elements;
    int32_t diagonals; // of a Hermitian matrix, whose imaginary parts do not count; otherwise 0
} JacobiStartParameters;

KERNEL(jacobi_start);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS JacobiStartParameters
#define BUFFERS(X) X(T, copies) X(PART, factors) X(const T, matrices)

ELEMENT {
    GLOBAL const T *a = matrices + i * p->elements;
    GLOBAL T *copy = copies + i * p->elements;
    PART peak = 0, factor = 1;
    for (int k = 0; k < p->elements; k++) {
        PART size = NAME(rough_magnitude)(a[k]);
        peak = size > peak ? size : peak;
    }
    // So many steps keep the factor a normal number.
    int most = sizeof(PART) == 4 ? 15 : 127;
    for (int k = 0; k < most && peak * factor > 256; k++) factor /= 256;
    for (int k = 0; k < most && peak > 0 && peak * factor < 1; k++) factor *= 256;
    factors[i] = factor;
    for (int k = 0; k < p->elements; k++) copy[k] = NAME(MULTIPLY)(a[k], NAME(from_real)(factor));
    for (int k = 0; k < p->diagonals; k++) {
        GLOBAL T *diagonal = copy + k * (p->diagonals + 1);
        *diagonal = NAME(from_real)(NAME(real_of)(*diagonal));
    }
}

#endif
