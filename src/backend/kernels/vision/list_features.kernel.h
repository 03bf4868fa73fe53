// Makes a table of features from positions in a grid, and the scores that lie there.
// Types: f32
#include "backend/kernels/vision/features.h"

#ifndef TYPE

typedef struct {
    dim_t count;
    dim_t rows, score_pitch; // of the grid, and of the scores
    int32_t margin;          // the row and column of the picture at which the grid starts
    int32_t x_is_row;
} ListFeaturesParameters;

KERNEL(list_features);

#else

#define PARAMETERS ListFeaturesParameters
#define BUFFERS(X) X(T, table) X(const uint32_t, positions) X(const T, scores)

ELEMENT {
    uint32_t row = positions[i] % (uint32_t)p->rows, column = positions[i] / (uint32_t)p->rows;
    table[i + FEATURE_X * p->count] = (T)((p->x_is_row ? row : column) + p->margin);
    table[i + FEATURE_Y * p->count] = (T)((p->x_is_row ? column : row) + p->margin);
    table[i + FEATURE_SCORE * p->count] = scores[row + column * p->score_pitch];
    table[i + FEATURE_ORIENTATION * p->count] = 0;
    table[i + FEATURE_SIZE * p->count] = 1;
}

#endif
