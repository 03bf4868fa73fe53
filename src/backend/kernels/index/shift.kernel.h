// Moves every element along each dimension, and wraps round at the ends.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/support/copy_run.h"
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    Shape dims, strides; // of the source
    Shape starts;        // where the result's first element lies in it
    dim_t run;           // the elements along dimension 0 that a point moves
} ShiftParameters;

INLINE dim_t shift_source(const ShiftParameters *p, int dim, dim_t at) {
    at += p->starts.n[dim];
    return at < p->dims.n[dim] ? at : at - p->dims.n[dim];
}

KERNEL(shift);

#else

#define PARAMETERS ShiftParameters
#define BUFFERS(X) X(T, out) X(const T, in)

ELEMENT {
    dim_t width = p->dims.n[0], begin = x * p->run;
    dim_t count = p->run < width - begin ? p->run : width - begin;
    out += begin + width * (y + p->dims.n[1] * (z + p->dims.n[2] * w));
    in +=
        OFFSET(p->strides, 0, shift_source(p, 1, y), shift_source(p, 2, z), shift_source(p, 3, w));
#ifndef DEVICE_CODE
    if (count >= 16 && p->strides.n[0] == 1) {
        dim_t from = shift_source(p, 0, begin), before = MINIMUM(count, width - from);
        NAME(copy_run)(out, in + from, before, shape_elements(p->dims));
        NAME(copy_run)(out + before, in, count - before, shape_elements(p->dims));
        return;
    }
#endif
    for (dim_t k = 0; k < count; k++) out[k] = in[shift_source(p, 0, begin + k) * p->strides.n[0]];
}

#endif
