// Estimating a homography from matched points, of which many may be wrong.
#pragma once

#include "backend/common/array/array.h"

// Takes (x, y, 1) to (u, v, 1), times a factor.
typedef struct {
    double rows[3][3];
} Homography;

// `coordinates` are x, y, u and v: real arrays of one length, from 4 to 2^31 - 1. The last element
// of the result is 1, unless it is 0. *inliers receives how many matches agree with it.
Homography estimate_homography(Call *call, Array *const coordinates[4], af_homography_type method,
                               double threshold, dim_t iterations, dim_t *inliers);
