// A geometric transform with any interpolation, for where no faster kernel serves.
// Types: f32 f64
#include "backend/kernels/warp.h"

#ifndef TYPE

KERNEL(warp_smooth);

#else

#include "backend/kernels/sample.h"

#define PARAMETERS WarpParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const float, matrices)

ELEMENT {
    enum { STRIP = STRIP_OF(WARP_PIXELS * sizeof(T)) };
    dim_t first = x * STRIP;
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    LINED_UP float xs[STRIP], ys[STRIP];
    LINED_UP int32_t inside[STRIP];
    warp_positions(xs, ys, inside, matrices + z * p->matrix_steps[0] + w * p->matrix_steps[1], p,
                   first, y, count);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    out += packed_offset(p->out_dims, first, y, z, w);
    for (int k = 0; k < count; k++) {
        out[k] = inside[k] ? NAME(sample_plane)(in, p->in.dims.n[0], p->in.dims.n[1], 1,
                                                p->in.strides.n[1], xs[k], ys[k], p->method, true)
                           : 0;
    }
}

#endif
