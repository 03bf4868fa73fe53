// Sobel's two 3x3 derivatives, or without `dy` the binomial smoothing that makes larger ones.
// Types: u8 u32 u64 f32 f64
#include "backend/kernels/image/frame.h"

#ifndef TYPE

typedef struct {
    Frame in;
} SobelParameters;

KERNEL(sobel);

#else

// Integers wrap, in at least 32 bits.
#undef SLOPE
#if IS_FLOAT
#define SLOPE T
#else
#define SLOPE WRAPPING
#endif

#define PARAMETERS SobelParameters
#define BUFFERS(X) X(SLOPE, dx) X(SLOPE, dy) X(const T, in)

ELEMENT {
    T square[9];
    NAME(read_square)
    (square, 3, in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, OUTSIDE_MIRROR, x, y);
    SLOPE sum[3], step[3];
    for (int k = 0; k < 3; k++) {
        sum[k] = ((SLOPE)square[k] + square[6 + k]) + 2 * (SLOPE)square[3 + k];
        step[k] = (SLOPE)square[6 + k] - square[k];
    }
    dx[i] = dy ? sum[2] - sum[0] : (sum[0] + sum[2]) + 2 * sum[1];
    if (dy) dy[i] = (step[0] + step[2]) + 2 * step[1];
}

#endif
