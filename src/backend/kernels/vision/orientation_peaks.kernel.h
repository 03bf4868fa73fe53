// Flags the peaks of each histogram of orientations that reach a share of its highest.
// Types: f32
#include "backend/kernels/vision/octave.h"

#ifndef TYPE

typedef struct {
    float share;
} OrientationPeaksParameters;

KERNEL(orientation_peaks);

#else

#define PARAMETERS OrientationPeaksParameters
#define BUFFERS(X) X(uint8_t, flags) X(const T, histograms)

ELEMENT {
    GLOBAL const T *bins = histograms + i * ORIENTATION_BINS;
    T highest = 0;
    for (int k = 0; k < ORIENTATION_BINS; k++) highest = GREATER_OF(bins[k], highest);
    for (int k = 0; k < ORIENTATION_BINS; k++) {
        T before = bins[(k + ORIENTATION_BINS - 1) % ORIENTATION_BINS];
        T after = bins[(k + 1) % ORIENTATION_BINS];
        flags[i * ORIENTATION_BINS + k] =
            (bins[k] > before) & (bins[k] >= after) & (bins[k] >= p->share * highest);
    }
}

#endif
