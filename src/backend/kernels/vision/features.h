// What the kernels of the feature detectors share.
#ifndef KERNELS_FEATURES_H
#define KERNELS_FEATURES_H

#include "backend/kernels/support/lanes.h"

// A table of features is f32, with a row for each feature and these columns.
enum { FEATURE_X, FEATURE_Y, FEATURE_SCORE, FEATURE_ORIENTATION, FEATURE_SIZE, FEATURE_FIELDS };

#define FULL_TURN 6.28318531F

// Unlike fmin and fmax, these are one instruction. NaN gives `b`.
#define LESSER_OF(a, b) ((a) < (b) ? (a) : (b))
#define GREATER_OF(a, b) ((a) > (b) ? (a) : (b))

// The angle of (x, y) in turns, from 0 to 1 and within 2e-6, by formula 4.4.47 of Abramowitz and
// Stegun. A library's atan2 may round differently in a vector, and so with the number of threads.
INLINE float turns_of(float y, float x) {
    float across = FLOAT_MATH(fabs)(x), down = FLOAT_MATH(fabs)(y);
    float t = LESSER_OF(across, down) / (GREATER_OF(across, down) + 1e-37F), s = t * t;
    float series =
        0.999866F + s * (-0.3302995F + s * (0.180141F + s * (s * 0.0208351F - 0.085133F)));
    float turns = t * series * (1 / FULL_TURN);
    turns = down > across ? 0.25F - turns : turns;
    turns = x < 0 ? 0.5F - turns : turns;
    return y < 0 ? 1 - turns : turns;
}

#endif
