// Gives each pixel of a mask the value at its root, and the others 0. Without `out`, sets the value
// at those roots to 1 instead; it does not matter which of a region's pixels gets there first.
// Types: u8 u32
#include "backend/kernels/forest.h"

#ifndef TYPE

KERNEL(forest_values);

#else

#ifdef DEVICE_CODE
#define SET_FLAG(flag) (*(flag) = 1)
#else
#define SET_FLAG(flag) __atomic_store_n(flag, 1, __ATOMIC_RELAXED)
#endif

#define PARAMETERS ForestParameters
#define BUFFERS(X) X(T, out) X(T, values) X(const uint32_t, parents) X(const uint8_t, mask)

ELEMENT {
    dim_t image = i - x;
    if (!out && !mask[i]) return;
    uint32_t root = parents[image + parents[i]];
    while (parents[image + root] != root) root = parents[image + root];
    if (out) out[i] = values[image + root] & (mask[i] ? GREATEST : 0);
    else SET_FLAG(values + image + root);
}

#endif
