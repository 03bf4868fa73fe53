// Sobel's two 3x3 derivatives, or without `dy` the binomial smoothing that makes larger ones.
// Types: u8 u32 u64 f32 f64
#include "backend/kernels/support/strip.h"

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
    dim_t first = x * STRIP_OF(LONG_STRIP), at = packed_offset(p->in.dims, first, y, z, w);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->in.dims.n[0]);
    READ_NEIGHBOURS(in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, OUTSIDE_MIRROR, first, y,
                    count);
    SLOPE sum[STRIP_OF(LONG_STRIP) + 2], step[STRIP_OF(LONG_STRIP) + 2];
    EACH_LANE (k, count + 2) {
        sum[k] = ((SLOPE)left[k] + right[k]) + 2 * (SLOPE)middle[k];
        step[k] = (SLOPE)right[k] - left[k];
    }
    if (!dy) {
        EACH_LANE (k, count) dx[at + k] = (sum[k] + sum[k + 2]) + 2 * sum[k + 1];
        return;
    }
    EACH_LANE (k, count) {
        dx[at + k] = sum[k + 2] - sum[k];
        dy[at + k] = (step[k] + step[k + 2]) + 2 * step[k + 1];
    }
}

#endif
