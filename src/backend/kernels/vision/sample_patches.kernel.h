// Samples a square around each keypoint, in its own layer, scale and direction, between four
// pixels. The octave's edges repeat. Lines run along that direction, and a point is
// LANE_COUNT samples.
// Types: f32
#include "backend/kernels/vision/octave.h"

#ifndef TYPE

#define SAMPLED_SIDE 20 // whose square is whole lanes

typedef struct {
    Octave octave;
    float spacing; // in sigmas
} SamplePatchesParameters;

KERNEL(sample_patches);

#else

#define PARAMETERS SamplePatchesParameters
#define BUFFERS(X) X(T, patches) X(const T, keys) X(const T, stack)

ELEMENT {
    keys += y * KEY_FIELDS;
    stack += p->octave.first + (dim_t)keys[KEY_LAYER] * p->octave.plane;
    T size = keys[KEY_SIGMA] * p->spacing, middle = (SAMPLED_SIDE - 1) / 2.0F;
    T cosine = size * keys[KEY_COSINE], sine = size * keys[KEY_SINE];
    T last_x = (T)(p->octave.columns - 1), last_y = (T)(p->octave.rows - 1);
    int pitch = (int)p->octave.pitch, first = (int)x * LANE_COUNT, places[LANE_COUNT];
    T rights[LANE_COUNT], lows[LANE_COUNT], near[LANE_COUNT][2], far[LANE_COUNT][2];
    EACH_OF_LANES (k) {
        int line = (first + k) / SAMPLED_SIDE;
        T u = (T)(first + k - line * SAMPLED_SIDE) - middle, v = (T)line - middle;
        T across = keys[KEY_X] + u * cosine - v * sine, down = keys[KEY_Y] + u * sine + v * cosine;
        across = GREATER_OF(across, 0.0F), across = LESSER_OF(across, last_x);
        down = GREATER_OF(down, 0.0F), down = LESSER_OF(down, last_y);
        places[k] = (int)down + (int)across * pitch;
        rights[k] = across - (T)(int)across, lows[k] = down - (T)(int)down;
    }
    // Pairs of pixels are fetched apart from the arithmetic, which can then be in vectors.
    EACH_UNROLLED (k, LANE_COUNT) {
        GLOBAL const T *pixel = stack + places[k];
        near[k][0] = pixel[0], near[k][1] = pixel[1];
        far[k][0] = pixel[pitch], far[k][1] = pixel[pitch + 1];
    }
    EACH_OF_LANES (k) {
        T left = near[k][0] + lows[k] * (near[k][1] - near[k][0]);
        T right = far[k][0] + lows[k] * (far[k][1] - far[k][0]);
        patches[i * LANE_COUNT + k] = left + rights[k] * (right - left);
    }
}

#endif
