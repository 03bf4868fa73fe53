// Gives each pixel of a mask the value at its root, and the others 0. Without `out`, sets the value
// at those roots to 1 instead; it does not matter which of a region's pixels gets there first.
// Types: u8 u32
#include "backend/kernels/image/union_find.h"

#ifndef TYPE

KERNEL(root_values);

#else

#ifdef DEVICE_CODE
#define SET_FLAG(flag) (*(flag) = 1)
#else
#define SET_FLAG(flag) __atomic_store_n(flag, 1, __ATOMIC_RELAXED)
#endif

#define PARAMETERS UnionFindParameters
#define BUFFERS(X) X(T, out) X(T, values) X(const uint32_t, parents) X(const uint8_t, mask)

ELEMENT {
    dim_t pixels = p->rows * p->columns, first = y * pixels + x * STRIP_OF(LONG_STRIP);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, (y + 1) * pixels);
    GLOBAL const uint32_t *image = parents + y * pixels;
    values += y * pixels;
    if (out)
        EACH_LANE (k, count) out[first + k] = 0;
    for (dim_t at = first; at < first + count; at += WORD) {
        for (uint32_t set = mask_bits(mask + at, strip_count(WORD, at, first + count), 1); set;) {
            dim_t pixel = at + take_bit(&set);
            uint32_t root = image[parents[pixel]];
            while (image[root] != root) root = image[root];
            if (out) out[pixel] = values[root];
            else SET_FLAG(values + root);
        }
    }
}

#endif
