// Sobel's two 3x3 derivatives, or without `dy` the binomial smoothing that makes larger ones.
// Types: u8 u32 u64 f32 f64
#include "backend/kernels/strip.h"

#ifndef TYPE

typedef struct {
    Frame in;
} SobelParameters;

KERNEL(sobel);

#else

#include "backend/kernels/sobel.h"

#define PARAMETERS SobelParameters
#define BUFFERS(X) X(SLOPE, dx) X(SLOPE, dy) X(const T, in)

ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP), at = packed_offset(p->in.dims, first, y, z, w);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->in.dims.n[0]);
    SLOPE sum[STRIP_OF(LONG_STRIP) + 2], step[STRIP_OF(LONG_STRIP) + 2];
    NAME(sobel_across)(sum, step, in + OFFSET(p->in.strides, 0, 0, z, w), &p->in, first, y, count);
    if (!dy) {
        EACH_LANE (k, count) dx[at + k] = NAME(smoothed)(sum + k);
        return;
    }
    EACH_LANE (k, count) {
        dx[at + k] = NAME(difference)(sum + k);
        dy[at + k] = NAME(smoothed)(step + k);
    }
}

#endif
