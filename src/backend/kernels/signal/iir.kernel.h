// The recursive half of an IIR filter, in place along dimension 0. A point is a whole line.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    Shape coefficient_strides; // 0 along a batch that shares them
    dim_t length, order;       // the order is at least 1; coefficient 0 is taken to be 1
} IirParameters;

KERNEL(iir);

#else

#include "backend/kernels/support/field.h"

#define PARAMETERS IirParameters
#define BUFFERS(X) X(T, lines) X(const T, coefficients)

ELEMENT {
    GLOBAL T *line = lines + i * p->length;
    GLOBAL const T *a = coefficients + OFFSET(p->coefficient_strides, 0, x, y, z);
    // The four newest outputs come last, and from registers, so that little has to wait for them.
    T zero = {0}, weights[4], newest[4];
    for (int k = 0; k < 4; k++) {
        weights[k] = k < p->order ? a[k + 1] : zero;
        newest[k] = zero;
    }
    for (dim_t n = 0; n < p->length; n++) {
        T sum = line[n];
        for (dim_t k = n < p->order ? n : p->order; k > 4; k--)
            sum = NAME(minus_product)(sum, a[k], line[n - k]);
        for (int k = 3; k >= 0; k--) {
            if (k < p->order) sum = NAME(minus_product)(sum, weights[k], newest[k]);
            newest[k] = k ? newest[k - 1] : sum;
        }
        line[n] = sum;
    }
}

#endif
