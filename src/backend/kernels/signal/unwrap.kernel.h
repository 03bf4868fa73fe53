// im2col: copies the sliding windows of images. A point's x and y count either the taps or the
// windows along the two dimensions, z counts the others along both, and w is the image.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t lengths[2], paddings[2];
    dim_t inner_steps[2], outer_steps[2]; // in the image
    dim_t outer_count;                    // along dimension 0
} UnwrapParameters;

KERNEL(unwrap);

#else

#define PARAMETERS UnwrapParameters
#define BUFFERS(X) X(T, windows) X(const T, images)

ELEMENT {
    dim_t second = z / p->outer_count, first = z - second * p->outer_count;
    dim_t row = x * p->inner_steps[0] + first * p->outer_steps[0] - p->paddings[0];
    dim_t column = y * p->inner_steps[1] + second * p->outer_steps[1] - p->paddings[1];
    T value = {0};
    if ((uint64_t)column < (uint64_t)p->lengths[1] && (uint64_t)row < (uint64_t)p->lengths[0]) {
        value = images[(w * p->lengths[1] + column) * p->lengths[0] + row];
    }
    windows[i] = value;
}

#endif
