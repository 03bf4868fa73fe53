// A run of pixels along dimension 0, each the sum of the taps that lie on it among sliding windows.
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
    dim_t rows, columns, run; // of an image, and the pixels in a run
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

#else

#include "backend/kernels/support/operations.h"

#define PARAMETERS WrapParameters
#define BUFFERS(X) X(T, images) X(const T, windows)

// Where windows lie side by side, so that each tap reads a run of them.
INLINE void NAME(add_by_taps)(GLOBAL T *sums, GLOBAL const T *line, const WrapAxis *down, dim_t low,
                              dim_t count) {
    for (dim_t k = 0; k < down->taps; k++, line += down->tap_step) {
        dim_t start = k * down->dilation - low;
        dim_t end = wrap_first_from(count - start, down->stride, down->count);
        for (dim_t a = wrap_first_from(-start, down->stride, down->count); a < end; a++)
            sums[start + a * down->stride] = NAME(ADD)(sums[start + a * down->stride], line[a]);
    }
}

ELEMENT {
    const WrapAxis *down = &p->along[0], *across = &p->along[1];
    dim_t row = x * p->run, count = p->rows - row < p->run ? p->rows - row : p->run;
    GLOBAL T *sums = images + (z * p->columns + y) * p->rows + row;
    T zero = {0};
    for (dim_t k = 0; k < count; k++) sums[k] = zero;
    dim_t low = row + down->padding, column = y + across->padding, first[2], end[2];
    wrap_span(down, low, low + count, &first[0], &end[0]);
    wrap_span(across, column, column + 1, &first[1], &end[1]);
    for (dim_t b = first[1]; b < end[1]; b++) {
        dim_t inside = column - b * across->stride, tap = wrap_quotient(inside, across->dilation);
        if (tap * across->dilation != inside) continue;
        GLOBAL const T *line =
            windows + z * p->image_step + tap * across->tap_step + b * across->window_step;
        if (down->window_step == 1 && end[0] - first[0] > down->taps) {
            NAME(add_by_taps)(sums, line, down, low, count);
            continue;
        }
        for (dim_t a = first[0]; a < end[0]; a++) {
            dim_t start = a * down->stride - low;
            for (dim_t k = wrap_first_from(-start, down->dilation, down->taps);
                 k < down->taps && start + k * down->dilation < count; k++) {
                GLOBAL T *sum = sums + start + k * down->dilation;
                *sum = NAME(ADD)(*sum, line[k * down->tap_step + a * down->window_step]);
            }
        }
    }
}

#endif
