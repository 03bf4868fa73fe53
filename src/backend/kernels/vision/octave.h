// One octave of SIFT's scale space, and the keypoints in it.
#ifndef KERNELS_OCTAVE_H
#define KERNELS_OCTAVE_H

#include "backend/kernels/vision/features.h"

// Keypoints keep so many pixels from the edge of an octave.
#define OCTAVE_BORDER 5

// A stack of `layers` + 3 Gaussian blurs, each with a margin round its `rows` and `columns`. Their
// differences are worked out where they are needed. Extrema are sought in a grid that leaves out
// the border and the outer differences, and that is counted by row, then layer, then column.
typedef struct {
    dim_t rows, columns;
    dim_t pitch, plane; // from one column to the next, and from one layer to the next
    dim_t first;        // where pixel (0, 0) is
    int32_t layers;
    float sigma;                      // of layer 0
    float least_contrast, edge_ratio; // of a keypoint
} Octave;

// A keypoint is so many floats, in an octave's pixels. Its direction is a unit vector.
enum { KEY_X, KEY_Y, KEY_LAYER, KEY_SIGMA, KEY_CONTRAST, KEY_COSINE, KEY_SINE, KEY_FIELDS };

#define ORIENTATION_BINS 36

// Where a point of the grid is in the stack.
INLINE dim_t grid_offset(const Octave *octave, dim_t row, dim_t layer, dim_t column) {
    return octave->first + OCTAVE_BORDER + row + (OCTAVE_BORDER + column) * octave->pitch +
           (1 + layer) * octave->plane;
}

INLINE float difference_at(GLOBAL const float *at, const Octave *octave) {
    return at[octave->plane] - at[0];
}

#endif
