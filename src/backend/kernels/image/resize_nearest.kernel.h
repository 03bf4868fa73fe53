// Resizing that copies pixels.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/image/warp.h"

#ifndef TYPE

typedef struct {
    Frame in;
    Shape out_dims;
} ResizeNearestParameters;

KERNEL(resize_nearest);

#else

#define PARAMETERS ResizeNearestParameters
// `places` has the input's row for each output row, and then the same for the columns.
#define BUFFERS(X) X(T, out) X(const T, in) X(const int32_t, places)

ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP), rows = p->out_dims.n[0];
    int count = strip_count(STRIP_OF(LONG_STRIP), first, rows);
    in += OFFSET(p->in.strides, 0, places[rows + y], z, w);
    out += packed_offset(p->out_dims, first, y, z, w);
    FETCH(T, 1, out, in, places[first + k], count);
}

#endif
