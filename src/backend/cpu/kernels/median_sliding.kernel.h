// The pixel of some rank in a tall window, which is kept sorted as it slides down a run of rows.
// Types: u8 s16 u16 s32 f32 f64 s64 u64
#include "backend/kernels/image/median.h"

#ifndef TYPE

// So long that filling the window is a small part of the work.
#define SLIDING_RUN(window_rows) (4096 + 8 * (window_rows))

KERNEL(median_sliding);

#else

#define PARAMETERS MedianParameters
// `sorted` has room for a window for each point.
#define BUFFERS(X) X(T, out) X(const T, in) X(KEY, sorted)

// Exchanges a key that is in the window for another. The searches do not branch on the keys.
INLINE void NAME(replace)(KEY *sorted, dim_t size, KEY old, KEY fresh) {
    dim_t from = 0, to = 0;
    for (; size > 1; size -= size / 2) {
        from += size / 2 & -(dim_t)(sorted[from + size / 2] <= old);
        to += size / 2 & -(dim_t)(sorted[to + size / 2] <= fresh);
    }
    to += to < from && sorted[to] <= fresh;
    for (; from < to; from++) sorted[from] = sorted[from + 1];
    for (; from > to; from--) sorted[from] = sorted[from - 1];
    sorted[to] = fresh;
}

ELEMENT {
    dim_t size = p->rows * p->columns, rows = p->in.dims.n[0], first = x * SLIDING_RUN(p->rows);
    dim_t end = within(first + SLIDING_RUN(p->rows), 0, rows), reach = (p->rows - 1) / 2;
    in += OFFSET(p->in.strides, 0, 0, z, w);
    out += packed_offset(p->in.dims, 0, y, z, w);
    sorted += i * size;
    // The window starts as zeros, a whole length before the run.
    for (dim_t k = 0; k < size; k++) sorted[k] = 0;
    for (dim_t row = first - p->rows + 1; row < end; row++) {
        dim_t coming = inside_position(row + reach, rows, p->outside);
        dim_t going = row > first ? inside_position(row + reach - p->rows, rows, p->outside) : -1;
        for (dim_t k = 0; k < p->columns; k++) {
            dim_t column = inside_position(y + k - p->columns / 2, p->in.dims.n[1], p->outside);
            if (column < 0) continue;
            const T *pixels = in + column * p->in.strides.n[1];
            NAME(replace)
            (sorted, size, going < 0 ? 0 : NAME(key)(pixels[going]),
             coming < 0 ? 0 : NAME(key)(pixels[coming]));
        }
        if (row >= first) out[row] = NAME(value)(sorted[p->rank]);
    }
}

#endif
