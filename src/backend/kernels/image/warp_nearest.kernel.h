// A geometric transform that copies the nearest pixel, or the one below.
// The columns of an image must lie fewer than 2^31 elements apart.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/image/warp.h"

#ifndef TYPE

KERNEL(warp_nearest);

#else

#include "backend/kernels/signal/sample.h"

#define PARAMETERS WarpParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const float, matrices)

ELEMENT {
    T pixel = {0};
    float down, across, rounding = p->method == SAMPLE_NEAREST ? 0.5F : 0;
    if (warp_position(&down, &across, warp_matrix(matrices, p, z, w), p, x, y)) {
        dim_t row = (int32_t)(down + rounding), column = (int32_t)(across + rounding);
        if (row < p->in.dims.n[0] && column < p->in.dims.n[1])
            pixel = in[OFFSET(p->in.strides, 0, column, z, w) + row];
    }
    out[i] = pixel;
}

#endif
