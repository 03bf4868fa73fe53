// col2im: a pixel is the sum of the taps that lie on it among sliding windows.
// Types: f32 f64 c32 c64 u32 u64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t taps, stride, padding, dilation, count;
    dim_t tap_step, window_step; // in the array of windows
} WrapAxis;

typedef struct {
    WrapAxis along[2];
    dim_t image_step;
    dim_t rows, columns; // of an image
} WrapParameters;

KERNEL(wrap);

// A division is slow, and the divisor is mostly 1.
INLINE dim_t wrap_quotient(dim_t a, dim_t b) { return b == 1 ? a : b == 2 ? a >> 1 : a / b; }

// Of `count` things that lie `step` apart from 0, the first at `at` or beyond, or else `count`.
INLINE dim_t wrap_first_from(dim_t at, dim_t step, dim_t count) {
    dim_t first = at > 0 ? wrap_quotient(at + step - 1, step) : 0;
    return first < count ? first : count;
}

// The windows from *first up to *end reach the pixels from `low` up to `high` of the padded image.
INLINE void wrap_span(const WrapAxis *axis, dim_t low, dim_t high, dim_t *first, dim_t *end) {
    *first = wrap_first_from(low - (axis->taps - 1) * axis->dilation, axis->stride, axis->count);
    *end = wrap_first_from(high, axis->stride, axis->count);
}

// The tap of a window that lies on a pixel within its reach, or -1.
INLINE dim_t wrap_tap(const WrapAxis *axis, dim_t window, dim_t pixel) {
    dim_t inside = pixel - window * axis->stride, tap = wrap_quotient(inside, axis->dilation);
    return tap * axis->dilation == inside ? tap : -1;
}

#else

#include "backend/kernels/support/operations.h"

#define PARAMETERS WrapParameters
#define BUFFERS(X) X(T, images) X(const T, windows)

ELEMENT {
    const WrapAxis *down = &p->along[0], *across = &p->along[1];
    dim_t row = x + down->padding, column = y + across->padding, first[2], end[2];
    wrap_span(down, row, row + 1, &first[0], &end[0]);
    wrap_span(across, column, column + 1, &first[1], &end[1]);
    T sum = {0};
    for (dim_t b = first[1]; b < end[1]; b++) {
        dim_t tap = wrap_tap(across, b, column);
        if (tap < 0) continue;
        GLOBAL const T *line =
            windows + z * p->image_step + tap * across->tap_step + b * across->window_step;
        for (dim_t a = first[0]; a < end[0]; a++) {
            dim_t k = wrap_tap(down, a, row);
            if (k >= 0) sum = NAME(ADD)(sum, line[k * down->tap_step + a * down->window_step]);
        }
    }
    images[i] = sum;
}

#endif
