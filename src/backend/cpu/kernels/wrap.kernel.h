// Shares the search for a pixel's windows among a run of pixels along dimension 0.
// Types: f32 f64 c32 c64 u32 u64
#include "backend/cpu/launch.h"

#ifndef TYPE

enum { WRAP_RUN = 256 };

OVERRIDE_LAUNCH {
    in_runs(launch, 0, WRAP_RUN);
    return true;
}

#else

// Where windows lie side by side, so that each tap reads a run of them.
INLINE void NAME(add_by_taps)(T *sums, const T *line, const WrapAxis *down, dim_t low,
                              dim_t count) {
    for (dim_t k = 0; k < down->taps; k++, line += down->tap_step) {
        dim_t start = k * down->dilation - low;
        dim_t end = wrap_first_from(count - start, down->stride, down->count);
        for (dim_t a = wrap_first_from(-start, down->stride, down->count); a < end; a++)
            sums[start + a * down->stride] = NAME(ADD)(sums[start + a * down->stride], line[a]);
    }
}

OVERRIDE_ELEMENT {
    const WrapAxis *down = &p->along[0], *across = &p->along[1];
    dim_t row = x * WRAP_RUN, count = MINIMUM(p->rows - row, WRAP_RUN);
    T *sums = images + (z * p->columns + y) * p->rows + row;
    T zero = {0};
    for (dim_t k = 0; k < count; k++) sums[k] = zero;
    dim_t low = row + down->padding, column = y + across->padding, first[2], end[2];
    wrap_span(down, low, low + count, &first[0], &end[0]);
    wrap_span(across, column, column + 1, &first[1], &end[1]);
    for (dim_t b = first[1]; b < end[1]; b++) {
        dim_t inside = column - b * across->stride, tap = wrap_quotient(inside, across->dilation);
        if (tap * across->dilation != inside) continue;
        const T *line =
            windows + z * p->image_step + tap * across->tap_step + b * across->window_step;
        if (down->window_step == 1 && end[0] - first[0] > down->taps) {
            NAME(add_by_taps)(sums, line, down, low, count);
            continue;
        }
        for (dim_t a = first[0]; a < end[0]; a++) {
            dim_t start = a * down->stride - low;
            for (dim_t k = wrap_first_from(-start, down->dilation, down->taps);
                 k < down->taps && start + k * down->dilation < count; k++) {
                T *sum = sums + start + k * down->dilation;
                *sum = NAME(ADD)(*sum, line[k * down->tap_step + a * down->window_step]);
            }
        }
    }
}

#endif
