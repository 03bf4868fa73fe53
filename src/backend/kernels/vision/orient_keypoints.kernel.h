// Gives a keypoint and a feature for each peak of the histograms of orientations, whose angle comes
// from a parabola through three bins.
// Types: f32
#include "backend/kernels/vision/octave.h"

#ifndef TYPE

typedef struct {
    dim_t count;
    float scale; // the picture's pixels in one of the octave's
} OrientKeypointsParameters;

KERNEL(orient_keypoints);

#else

#define PARAMETERS OrientKeypointsParameters
#define BUFFERS(X)                                                                                 \
    X(T, oriented) X(T, table) X(const uint32_t, peaks) X(const T, histograms) X(const T, keys)

ELEMENT {
    dim_t key = peaks[i] / ORIENTATION_BINS, bin = peaks[i] % ORIENTATION_BINS;
    GLOBAL const T *bins = histograms + key * ORIENTATION_BINS;
    T rise = bins[bin] - bins[(bin + ORIENTATION_BINS - 1) % ORIENTATION_BINS];
    T fall = bins[bin] - bins[(bin + 1) % ORIENTATION_BINS];
    // As in ArrayFire, a keypoint faces the way in which the picture darkens.
    T turns = 1.5F - ((T)bin + (rise - fall) / (rise + fall) / 2) / ORIENTATION_BINS;
    keys += key * KEY_FIELDS, oriented += i * KEY_FIELDS;
    for (int k = 0; k < KEY_COSINE; k++) oriented[k] = keys[k];
    oriented[KEY_COSINE] = MATH(cos)(turns * FULL_TURN);
    oriented[KEY_SINE] = MATH(sin)(turns * FULL_TURN);
    table[i + FEATURE_X * p->count] = keys[KEY_X] * p->scale;
    table[i + FEATURE_Y * p->count] = keys[KEY_Y] * p->scale;
    table[i + FEATURE_SCORE * p->count] = keys[KEY_CONTRAST];
    table[i + FEATURE_ORIENTATION * p->count] = MATH(fmod)(360 * turns, 360.0F);
    table[i + FEATURE_SIZE * p->count] = 2 * keys[KEY_SIGMA] * p->scale;
}

#endif
