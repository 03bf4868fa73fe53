// Gives each pixel of a mask the value at its root, and the others 0. Without `out`, sets the value
// at those roots to 1 instead; it does not matter which of a region's pixels gets there first.
// Types: u8 u32
#include "backend/kernels/image/union_find.h"

#ifndef TYPE

KERNEL(root_values);

#else

#define PARAMETERS UnionFindParameters
#define BUFFERS(X) X(T, out) X(T, values) X(const uint32_t, parents) X(const uint8_t, mask)

// The buffers start at the pixel's image.
INLINE void NAME(visit)(GLOBAL T *out, GLOBAL T *values, GLOBAL const uint32_t *parents,
                        dim_t pixel) {
    uint32_t root = parents[parents[pixel]];
    while (parents[root] != root) root = parents[root];
    if (out) out[pixel] = values[root];
    else SET_FLAG(values + root);
}

// x is the pixel, and y the image.
ELEMENT {
    dim_t image = i - x;
    if (mask[i]) NAME(visit)(out ? out + image : out, values + image, parents + image, x);
    else if (out) out[i] = 0;
}

#endif
