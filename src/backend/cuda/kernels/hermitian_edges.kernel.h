// In half a spectrum, the first term along dimension 0, and the last of an even length, have their
// mirror images among themselves. This leaves each the Hermitian part, which alone bears on the
// real result. x picks the edge, y and z are the other coordinates, and w is the transform.
// Types: c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t extents[3];
} HermitianEdgesParameters;

KERNEL(hermitian_edges);

#else

#define PARAMETERS HermitianEdgesParameters
#define BUFFERS(X) X(T, halves)

ELEMENT {
    dim_t kept = p->extents[0], columns = p->extents[1], planes = p->extents[2];
    dim_t line = z * columns + y, mirror = (z ? planes - z : 0) * columns + (y ? columns - y : 0);
    if (mirror < line) return; // one point does both
    GLOBAL T *edge = halves + w * planes * columns * kept + x * (kept - 1);
    T a = edge[line * kept], b = edge[mirror * kept];
    PART real = line == mirror ? a.real : a.real / 2 + b.real / 2;
    PART imag = line == mirror ? 0 : a.imag / 2 - b.imag / 2;
    edge[mirror * kept] = MAKE_COMPLEX(real, -imag);
    edge[line * kept] = MAKE_COMPLEX(real, imag);
}

#endif
