// Samples a grid at the positions in one array, or two.
// Types: f32 f64 c32 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    Shape batch_strides;       // of the grid; 0 along the dimensions that are sampled
    Shape position_strides[2]; // 0 along a batch that shares them
    Shape dims;                // of the result
    dim_t lengths[2], strides[2];
    int32_t rank, method;
    float off_grid;
} InterpolateParameters;

KERNEL(interpolate);

#else

#include "backend/kernels/signal/sample.h"

#define PARAMETERS InterpolateParameters
#define BUFFERS(X) X(T, out) X(const T, grid) X(const PART, firsts) X(const PART, seconds)

INLINE bool NAME(is_on_grid)(PART at, dim_t length) { return at >= 0 && at + 1 <= (PART)length; }

ELEMENT {
#if IS_COMPLEX
    T value = MAKE_COMPLEX(p->off_grid, 0);
#else
    T value = p->off_grid;
#endif
    grid += OFFSET(p->batch_strides, x, y, z, w);
    PART first = firsts[OFFSET(p->position_strides[0], x, y, z, w)];
    if (NAME(is_on_grid)(first, p->lengths[0])) {
        if (p->rank == 1) {
            value = NAME(sample_line)(grid, p->lengths[0], p->strides[0], first, p->method, true);
        } else {
            PART second = seconds[OFFSET(p->position_strides[1], x, y, z, w)];
            if (NAME(is_on_grid)(second, p->lengths[1])) {
                value = NAME(sample_plane)(grid, p->lengths[0], p->lengths[1], p->strides[0],
                                           p->strides[1], first, second, p->method, true);
            }
        }
    }
    out[i] = value;
}

#endif
