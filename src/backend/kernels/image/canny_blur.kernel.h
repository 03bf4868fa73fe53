// The first step of Canny's edge detector: a 5x5 Gaussian, which sees zeros outside the image.
// Types: u8 f32
#include "backend/kernels/image/canny.h"
#include "backend/kernels/image/frame.h"

#ifndef TYPE

KERNEL(canny_blur);

#else

#define PARAMETERS Frame
#define BUFFERS(X) X(float, out) X(const T, in)

ELEMENT {
    T square[25];
    NAME(read_square)(square, 5, in + OFFSET(p->strides, 0, 0, z, w), p, OUTSIDE_ZERO, x, y);
    float rows[5];
    for (int k = 0; k < 5; k++) {
        const T *row = square + k;
        rows[k] = blur(row[10], (float)row[5] + row[15], (float)row[0] + row[20]);
    }
    out[i] = blur(rows[2], rows[1] + rows[3], rows[0] + rows[4]);
}

#endif
