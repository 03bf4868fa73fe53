// Histograms of the gradients' angles over cells of each patch. A cell is a list of samples and
// their weights. A point is LANE_COUNT bins of one cell of one patch.
// Types: f32
#include "backend/kernels/vision/features.h"

#ifndef TYPE

typedef struct {
    dim_t patch_samples, cells;
    int32_t bins;
    float spread; // a vote falls to nothing over so many bins
} PoolGradientsParameters;

KERNEL(pool_gradients);

#else

#define PARAMETERS PoolGradientsParameters
#define BUFFERS(X)                                                                                 \
    X(T, histograms)                                                                               \
    X(const T, magnitudes)                                                                         \
    X(const T, angles) X(const int32_t, starts) X(const int32_t, samples) X(const T, weights)

ELEMENT {
    magnitudes += z * p->patch_samples, angles += z * p->patch_samples;
    T votes[LANE_COUNT] = {0}, centres[LANE_COUNT], bins = (T)p->bins;
    int first = (int)x * LANE_COUNT;
    // Bins go anticlockwise as a picture is shown, and so against the angles.
    EACH_OF_LANES (k) centres[k] = bins - (T)(first + k);
    for (int j = starts[y]; j < starts[y + 1]; j++) {
        T weight = weights[j] * magnitudes[samples[j]], place = angles[samples[j]] * bins;
        EACH_OF_LANES (k) {
            T apart = MATH(fabs)(centres[k] - place);
            apart = LESSER_OF(apart, bins - apart);
            votes[k] += weight * (p->spread - LESSER_OF(apart, p->spread));
        }
    }
    histograms += (y + z * p->cells) * p->bins + first;
    EACH_OF_LANES (k) {
        if (first + k < p->bins) histograms[k] = votes[k];
    }
}

#endif
