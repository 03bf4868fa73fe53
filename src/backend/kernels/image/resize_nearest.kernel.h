// Resizing that copies pixels.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/image/frame.h"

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

ELEMENT { out[i] = in[OFFSET(p->in.strides, 0, places[p->out_dims.n[0] + y], z, w) + places[x]]; }

#endif
