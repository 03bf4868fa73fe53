// Scores each feature of a table by Harris's measure over 7x7 pixels, for ORB. Sobel's gradients
// favour corners that survive blur and noise.
// Types: u8 f32
#include "backend/kernels/vision/features.h"

#ifndef TYPE

typedef struct {
    dim_t count, rows;
} CornerScoresParameters;

KERNEL(corner_scores);

#else

#define PARAMETERS CornerScoresParameters
#define BUFFERS(X) X(float, table) X(const T, in)

// A column of the window is the first seven lanes. The others read on into ORB's wide margin.
ELEMENT {
    dim_t rows = p->rows;
    in += (dim_t)table[i + FEATURE_Y * p->count] - 3 +
          ((dim_t)table[i + FEATURE_X * p->count] - 3) * rows;
    float xx[LANE_COUNT] = {0}, xy[LANE_COUNT] = {0}, yy[LANE_COUNT] = {0};
    for (int column = 0; column < 7; column++, in += rows) {
        EACH_OF_LANES (k) {
            float falling = (float)in[k + 1 + rows] - (float)in[k - 1 - rows];
            float rising = (float)in[k - 1 + rows] - (float)in[k + 1 - rows];
            float dx = ((float)in[k + rows] - (float)in[k - rows]) / 2 + (falling + rising) / 4;
            float dy = ((float)in[k + 1] - (float)in[k - 1]) / 2 + (falling - rising) / 4;
            xx[k] += dx * dx, xy[k] += dx * dy, yy[k] += dy * dy;
        }
    }
    float a = 0, b = 0, c = 0;
    for (int k = 0; k < 7; k++) a += xx[k], b += xy[k], c += yy[k];
    const float unit = 1e-12F; // ArrayFire's
    float score = (a * c - b * b - 0.04F * (a + c) * (a + c)) * unit;
    table[i + FEATURE_SCORE * p->count] = GREATER_OF(score, -INFINITY);
}

#endif
