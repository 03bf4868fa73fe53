// One pixel as the sum of the taps that lie on it, among sliding windows.
// Types: f32 f64 c32 c64 u32 u64
#include "backend/kernels/element.h"

#ifndef TYPE

typedef struct {
    dim_t taps, stride, padding, dilation, count;
    dim_t tap_step, window_step; // in the array of windows
} WrapAxis;

typedef struct {
    WrapAxis along[2];
    dim_t image_step;
} WrapParameters;

KERNEL(wrap);

// A division is slow, and the divisor is mostly 1.
INLINE dim_t wrap_quotient(dim_t a, dim_t b) { return b == 1 ? a : b == 2 ? a >> 1 : a / b; }

// The windows from *first to *last span the pixel, which is `at` in the padded image.
INLINE void wrap_span(const WrapAxis *axis, dim_t at, dim_t *first, dim_t *last) {
    dim_t beyond = at - (axis->taps - 1) * axis->dilation, latest = wrap_quotient(at, axis->stride);
    *first = beyond > 0 ? wrap_quotient(beyond + axis->stride - 1, axis->stride) : 0;
    *last = latest < axis->count ? latest : axis->count - 1;
}

// Where the window has its tap for that pixel; -1 if the pixel falls between two.
INLINE dim_t wrap_offset(const WrapAxis *axis, dim_t at, dim_t window) {
    dim_t inside = at - window * axis->stride, tap = wrap_quotient(inside, axis->dilation);
    return tap * axis->dilation == inside ? tap * axis->tap_step + window * axis->window_step : -1;
}

#else

#include "backend/kernels/operations.h"

#define PARAMETERS WrapParameters
#define BUFFERS(X) X(T, images) X(const T, windows)

ELEMENT {
    dim_t row = x + p->along[0].padding, column = y + p->along[1].padding, first[2], last[2];
    wrap_span(&p->along[0], row, &first[0], &last[0]);
    wrap_span(&p->along[1], column, &first[1], &last[1]);
    T sum = {0};
    for (dim_t b = first[1]; b <= last[1]; b++) {
        dim_t across = wrap_offset(&p->along[1], column, b);
        for (dim_t a = first[0]; a <= last[0] && across >= 0; a++) {
            dim_t down = wrap_offset(&p->along[0], row, a);
            if (down >= 0) sum = NAME(ADD)(sum, windows[z * p->image_step + across + down]);
        }
    }
    images[i] = sum;
}

#endif
