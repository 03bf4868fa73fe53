// Bilinear resizing: blends two columns over the rows that a strip needs, then pairs of those rows.
// Types: u8 f32 f64
#include "backend/kernels/warp.h"

#ifndef TYPE

typedef struct {
    Frame in;
    Shape out_dims;
    dim_t strip; // so few output pixels that they start within a long strip of the input
} ResizeParameters;

KERNEL(resize);

#else

#include "backend/kernels/sample.h"

#define PARAMETERS ResizeParameters
// For each output row, and then each output column: the input's before it, and the next one's
// share.
#define BUFFERS(X) X(T, out) X(const T, in) X(const int32_t, places) X(const float, shares)

ELEMENT {
    enum { STRIP = STRIP_OF(LONG_STRIP) };
    dim_t first = x * p->strip, rows = p->out_dims.n[0], column = places[rows + y];
    int count = STRIP == 1 ? 1 : strip_count((int)p->strip, first, rows);
    POSITION across = shares[rows + y];
    places += first;
    shares += first;
    int32_t top = places[0], span = STRIP == 1 ? 1 : places[count - 1] - top + 1;
    GLOBAL const T *before = in + top + OFFSET(p->in.strides, 0, column, z, w);
    GLOBAL const T *after = before + (column + 1 < p->in.dims.n[1] ? p->in.strides.n[1] : 0);

    LINED_UP SAMPLE blended[STRIP + 1], pairs[STRIP][2];
    EACH_LANE (k, span) blended[k] = BLEND((SAMPLE)before[k], (SAMPLE)after[k], across);
    int32_t next = span - (top + span == p->in.dims.n[0]);
    blended[span] = BLEND((SAMPLE)before[next], (SAMPLE)after[next], across);
    for (int k = 0; k < count; k++) COPY_PAIR(pairs[k], blended + (places[k] - top));
    out += packed_offset(p->out_dims, first, y, z, w);
    EACH_LANE (k, count) out[k] = (T)BLEND(pairs[k][0], pairs[k][1], (POSITION)shares[k]);
}

#endif
