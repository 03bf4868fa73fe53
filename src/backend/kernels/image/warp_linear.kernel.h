// A geometric transform between the four nearest pixels.
// An image must have two rows and two columns, and span fewer than 2^31 elements.
// Types: u8 u16 f32 f64
#include "backend/kernels/image/warp.h"

#ifndef TYPE

KERNEL(warp_linear);

#else

#include "backend/kernels/signal/sample.h"

#include "backend/kernels/image/cubic.h"

#define PARAMETERS WarpParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const float, matrices)

INLINE SAMPLE NAME(blend_up_to)(SAMPLE from, SAMPLE to, POSITION share) {
    return share < 1 ? NAME(careful_blend)(from, to, share) : to;
}

ELEMENT {
    float down, across;
    out[i] = 0;
    if (!warp_position(&down, &across, warp_matrix(matrices, p, z, w), p, x, y)) return;
    // The last row and column belong to the squares before them, and have a share of 1 or more.
    int32_t row = (int32_t)down, column = (int32_t)across;
    row -= row >= p->in.dims.n[0] - 1;
    column -= column >= p->in.dims.n[1] - 1;
    down -= (float)row;
    across -= (float)column;
    if (p->method == SAMPLE_BILINEAR_COSINE) {
        down = cosine_share(down < 1 ? down : 1);
        across = cosine_share(across < 1 ? across : 1);
    }
    GLOBAL const T *before = in + OFFSET(p->in.strides, 0, column, z, w) + row;
    GLOBAL const T *after = before + p->in.strides.n[1];
    out[i] = (T)NAME(blend_up_to)(NAME(blend_up_to)(before[0], before[1], down),
                                  NAME(blend_up_to)(after[0], after[1], down), across);
}

#endif
