// Gathers along one dimension, with a position of its own for each element of the result.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    Shape strides; // the source's, with 0 along the dimension
    dim_t step;    // its stride along the dimension
} TakeAlongParameters;

KERNEL(take_along);

#else

#define PARAMETERS TakeAlongParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const uint32_t, positions)

ELEMENT { out[i] = in[OFFSET(p->strides, x, y, z, w) + positions[i] * p->step]; }

#endif
