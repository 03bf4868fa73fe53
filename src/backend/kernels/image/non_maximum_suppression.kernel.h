// Thin edges: the strength of a blurred image's gradient where it exceeds that on both sides along
// the gradient, interpolated between two neighbours. The rest, and the outermost pixels, are zero.
// Types: f32
#include "backend/kernels/image/canny.h"
#include "backend/kernels/image/frame.h"

#ifndef TYPE

typedef struct {
    Frame in;
    int32_t fast; // whether the strength is the sum of the derivatives' magnitudes
} SuppressionParameters;

KERNEL(non_maximum_suppression);

#else

#define PARAMETERS SuppressionParameters
#define BUFFERS(X) X(T, out) X(const T, in)

ELEMENT {
    out[i] = 0;
    if (!x || !y || x == p->in.dims.n[0] - 1 || y == p->in.dims.n[1] - 1) return;
    T square[25], dx[9], dy[9], strength[9];
    NAME(read_square)
    (square, 5, in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, OUTSIDE_MIRROR, x, y);
    for (int k = 0; k < 9; k++) {
        const T *left = square + k % 3 + k / 3 * 5;
        dx[k] = slope_down(left, left + 5, left + 10);
        dy[k] = slope_across(left, left + 10);
        strength[k] = gradient_strength(dx[k], dy[k], p->fast);
    }
    out[i] = local_maximum(strength, strength + 3, strength + 6, dx[4], dy[4]);
}

#endif
