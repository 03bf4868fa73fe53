// One element of a convolution, summed directly; unless there is a flag, and it is not set.
// Types: f32 f64 c32 c64 u64
#include "backend/kernels/support/element.h"

#ifndef TYPE

// The result at p is the sum, over the taps k, of signal[p + origin - k] * filter[k]. Along a batch
// there is one tap, the signal has the result's extent, and p may move through the filter instead.
typedef struct {
    Shape extents, signal_strides;
    Shape taps, tap_strides, batch_strides; // of the filter
    Shape origin;
} ConvolveParameters;

KERNEL(convolve);

#else

#include "backend/kernels/support/operations.h"

#define PARAMETERS ConvolveParameters
#define BUFFERS(X) X(T, out) X(const T, signal) X(const T, filter) X(const uint8_t, flag)

ELEMENT {
    if (flag && !*flag) return;
    dim_t at[3] = {x + p->origin.n[0], y + p->origin.n[1], z + p->origin.n[2]}, first[3], end[3];
    for (int d = 0; d < 3; d++) {
        first[d] = at[d] < p->extents.n[d] ? 0 : at[d] - p->extents.n[d] + 1;
        end[d] = at[d] < p->taps.n[d] ? at[d] + 1 : p->taps.n[d];
    }
    filter += OFFSET(p->batch_strides, x, y, z, w);
    T sum = {0};
    for (dim_t c = first[2]; c < end[2]; c++) {
        for (dim_t b = first[1]; b < end[1]; b++) {
            GLOBAL const T *line = signal + OFFSET(p->signal_strides, 0, at[1] - b, at[2] - c, w);
            GLOBAL const T *taps = filter + OFFSET(p->tap_strides, 0, b, c, 0);
            for (dim_t a = first[0]; a < end[0]; a++) {
                sum = NAME(ADD)(sum, NAME(MULTIPLY)(line[at[0] - a], taps[a]));
            }
        }
    }
    out[i] = sum;
}

#endif
