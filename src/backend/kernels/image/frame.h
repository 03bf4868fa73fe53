// Images as kernels see them. With TYPE, this is also the template that reads across their borders.
#include "backend/kernels/support/element.h"

#ifndef KERNELS_FRAME_H
#define KERNELS_FRAME_H

// Images whose stride along dimension 0 is 1.
typedef struct {
    Shape dims, strides;
} Frame;

// What lies outside an image. A mirror does not repeat the pixel on the edge.
typedef enum { OUTSIDE_ZERO, OUTSIDE_EDGE, OUTSIDE_MIRROR } Outside;

// The offset of a pixel in contiguous images.
INLINE dim_t packed_offset(Shape dims, dim_t x, dim_t y, dim_t z, dim_t w) {
    return x + dims.n[0] * (y + dims.n[1] * (z + dims.n[2] * w));
}

// The position that stands for `at`, or -1 for a zero.
INLINE dim_t inside_position(dim_t at, dim_t extent, int outside) {
    if (at >= 0 && at < extent) return at;
    if (outside == OUTSIDE_ZERO) return -1;
    if (outside == OUTSIDE_EDGE || extent == 1) return at < 0 ? 0 : extent - 1;
    dim_t period = 2 * (extent - 1), phase = at < 0 ? at + period : at;
    if (phase < 0 || phase >= period) phase = (phase % period + period) % period;
    return phase < extent ? phase : period - phase;
}

#endif

#ifdef TYPE

// A parameter of the kernel's type travels as its bytes, since a device may lack double.
INLINE T NAME(parameter)(uint64_t bytes) {
    union {
        uint64_t bytes;
        T value;
    } both = {bytes};
    return both.value;
}

INLINE T NAME(pixel_at)(GLOBAL const T *image, const Frame *frame, int outside, dim_t x, dim_t y) {
    T zero = {0};
    x = inside_position(x, frame->dims.n[0], outside);
    y = inside_position(y, frame->dims.n[1], outside);
    return x < 0 || y < 0 ? zero : image[x + y * frame->strides.n[1]];
}

// The square of pixels around (x, y), column by column.
INLINE void NAME(read_square)(T *square, int side, GLOBAL const T *image, const Frame *frame,
                              int outside, dim_t x, dim_t y) {
    x -= side / 2, y -= side / 2;
    if (x >= 0 && y >= 0 && x + side <= frame->dims.n[0] && y + side <= frame->dims.n[1]) {
        for (int k = 0; k < side * side; k++)
            square[k] = image[x + k % side + (y + k / side) * frame->strides.n[1]];
        return;
    }
    for (int k = 0; k < side * side; k++)
        square[k] = NAME(pixel_at)(image, frame, outside, x + k % side, y + k / side);
}

#endif
