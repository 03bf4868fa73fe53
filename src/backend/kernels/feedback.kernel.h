// The recursive half of an IIR filter, in place along dimension 0. A point is a whole line.
// Types: f32 f64 c32 c64
#include "backend/kernels/element.h"

#ifndef TYPE

typedef struct {
    Shape coefficient_strides; // 0 along a batch that shares them
    dim_t length, order;       // the order is at least 1; coefficient 0 is taken to be 1
} FeedbackParameters;

KERNEL(feedback);

#else

#include "backend/kernels/operations.h"

#define PARAMETERS FeedbackParameters
#define BUFFERS(X) X(T, lines) X(const T, coefficients)

ELEMENT {
    GLOBAL T *line = lines + i * p->length;
    GLOBAL const T *a = coefficients + OFFSET(p->coefficient_strides, 0, x, y, z);
    // The newest output comes last, and from a register, so that little has to wait for it.
    T newest = line[0];
    for (dim_t n = 1; n < p->length; n++) {
        T sum = line[n];
        for (dim_t k = n < p->order ? n : p->order; k > 1; k--) {
            sum = NAME(SUBTRACT)(sum, NAME(MULTIPLY)(a[k], line[n - k]));
        }
        line[n] = newest = NAME(SUBTRACT)(sum, NAME(MULTIPLY)(a[1], newest));
    }
}

#endif
