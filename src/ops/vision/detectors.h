// The feature detectors. Each takes one real picture, of any size, and gives a table of at most
// `most` features: see features.h. af/vision.h describes the settings.
#pragma once

#include "ops/vision/features.h"

Array *fast_corners(Call *call, Array *picture, float threshold, int arc, bool suppresses,
                    dim_t margin, dim_t most);

// `window` is a column of f32 weights. A `most` of 0 asks for all that reach the `least` response.
Array *harris_corners(Call *call, Array *picture, Array *window, float k, float least, dim_t most);

Array *susan_corners(Call *call, Array *picture, int radius, float brightness, float geometric,
                     dim_t margin, dim_t most);

enum { ORB_MOST_LEVELS = 256, SIFT_MOST_LAYERS = 32 };

Described orb_features(Call *call, Array *picture, float threshold, double factor, int levels,
                       bool gaussian_blur, dim_t most);

typedef struct {
    int layers;
    float contrast, edge_ratio, sigma, intensity_scale;
    bool doubles, gloh;
} SiftSettings;

Described sift_features(Call *call, Array *picture, const SiftSettings *settings, dim_t most);
