// A band of columns of a summed-area table of integers, which wrap, from each row's total before
// the band. Without `out`, finds each row's total over the band instead.
// Types: u8 u16 u32
#include "backend/cpu/kernels/strip.h"
#include "backend/kernels/image/frame.h"

#ifndef TYPE

typedef struct {
    Frame in;
    dim_t band;
} SummedAreaParameters;

KERNEL(summed_area);

#else

#define PARAMETERS SummedAreaParameters
// `totals` has a column for each point, which the point overwrites.
#define BUFFERS(X) X(uint32_t, out) X(uint32_t, totals) X(const T, in)

ELEMENT {
    enum { STRIP = STRIP_OF(LONG_STRIP) };
    dim_t rows = p->in.dims.n[0], end = within((y + 1) * p->band, 0, p->in.dims.n[1]);
    totals += i * rows;
    for (dim_t row = 0; !out && row < rows; row++) totals[row] = 0;
    for (dim_t column = y * p->band; column < end; column++) {
        uint32_t above = 0;
        for (dim_t first = 0; first < rows; first += STRIP) {
            int count = strip_count(STRIP, first, rows);
            const T *pixels = in + OFFSET(p->in.strides, first, column, z, w);
            EACH_LANE (k, count) totals[first + k] += pixels[k];
            if (!out) continue;
            uint32_t *to = out + packed_offset(p->in.dims, first, column, z, w);
#pragma GCC unroll 8
            for (int k = 0; k < count; k++) to[k] = above += totals[first + k];
        }
    }
}

#endif
