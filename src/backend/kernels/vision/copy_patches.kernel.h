// Copies the square of pixels around each feature of a table. A point is one column of a square.
// Types: u8 f32
#include "backend/kernels/vision/features.h"

#ifndef TYPE

typedef struct {
    dim_t count, rows;
    dim_t side; // odd, and more than LANE_COUNT
} CopyPatchesParameters;

KERNEL(copy_patches);

#else

#define PARAMETERS CopyPatchesParameters
#define BUFFERS(X) X(float, patches) X(const float, table) X(const T, in)

ELEMENT {
    in += (dim_t)table[y + FEATURE_Y * p->count] - p->side / 2 +
          ((dim_t)table[y + FEATURE_X * p->count] - p->side / 2 + x) * p->rows;
    patches += i * p->side;
    for (dim_t done = 0; done < p->side; done += LANE_COUNT) {
        dim_t first = LESSER_OF(done, p->side - LANE_COUNT);
        EACH_OF_LANES (k) patches[first + k] = in[first + k];
    }
}

#endif
