// The whole spectrum of a real array from the half that a real transform keeps.
// Types: c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    Shape half_strides;
    Shape lengths; // of the transform; 0 along a batch
    int32_t conjugate;
} HermitianParameters;

KERNEL(hermitian);

#else

#define PARAMETERS HermitianParameters
#define BUFFERS(X) X(T, whole) X(const T, kept)

ELEMENT {
    dim_t y_opposite = y && p->lengths.n[1] ? p->lengths.n[1] - y : y;
    dim_t z_opposite = z && p->lengths.n[2] ? p->lengths.n[2] - z : z;
    dim_t line = OFFSET(p->half_strides, 0, y, z, w);
    dim_t opposite = OFFSET(p->half_strides, 0, y_opposite, z_opposite, w) + p->lengths.n[0];
    PART sign = p->conjugate ? -1 : 1;
    if (2 * x <= p->lengths.n[0]) {
        whole[i] = MAKE_COMPLEX(kept[line + x].real, sign * kept[line + x].imag);
    } else {
        whole[i] = MAKE_COMPLEX(kept[opposite - x].real, -sign * kept[opposite - x].imag);
    }
}

#endif
