// Resizing between two or four pixels along each dimension. The edges repeat.
// Types: u8 u16 f32 f64
#include "backend/kernels/image/warp.h"

#ifndef TYPE

typedef struct {
    Frame in;
    Shape out_dims;
    float slope; // of a cubic, which only floating-point types take; 0 for two pixels
} ResizeParameters;

KERNEL(resize);

#else

#include "backend/kernels/signal/sample.h"

#include "backend/kernels/image/cubic.h"

#define PARAMETERS ResizeParameters
// For each output row, and then each output column: the input's before it, and the next one's
// share.
#define BUFFERS(X) X(T, out) X(const T, in) X(const int32_t, places) X(const float, shares)

// The value that lies `share` of the way from b to c.
INLINE SAMPLE NAME(cubic)(SAMPLE a, SAMPLE b, SAMPLE c, SAMPLE d, SAMPLE share, float slope) {
    return NAME(careful_cubic)(a, b, c, d, NAME(cubic_rise)(share), NAME(cubic_left)(share, slope),
                               NAME(cubic_right)(share, slope));
}

// One row of an image, at a place among its columns.
INLINE SAMPLE NAME(row_at)(GLOBAL const T *image, const PARAMETERS *p, dim_t row, dim_t column,
                           SAMPLE share) {
    dim_t last = p->in.dims.n[1] - 1, stride = p->in.strides.n[1];
    GLOBAL const T *pixels = image + within(row, 0, p->in.dims.n[0] - 1);
    SAMPLE b = pixels[column * stride], c = pixels[within(column + 1, 0, last) * stride];
    if (!IS_FLOAT || p->slope == 0) return NAME(careful_blend)(b, c, share);
    return NAME(cubic)(pixels[within(column - 1, 0, last) * stride], b, c,
                       pixels[within(column + 2, 0, last) * stride], share, p->slope);
}

ELEMENT {
    in += OFFSET(p->in.strides, 0, 0, z, w);
    dim_t row = places[x], column = places[p->out_dims.n[0] + y];
    SAMPLE down = shares[x], across = shares[p->out_dims.n[0] + y];
    SAMPLE b = NAME(row_at)(in, p, row, column, across),
           c = NAME(row_at)(in, p, row + 1, column, across);
    if (!IS_FLOAT || p->slope == 0) out[i] = (T)NAME(careful_blend)(b, c, down);
    else
        out[i] = (T)NAME(cubic)(NAME(row_at)(in, p, row - 1, column, across), b, c,
                                NAME(row_at)(in, p, row + 2, column, across), down, p->slope);
}

#endif
