// The arithmetic of Canny's edge detector. `left`, `middle` and `right` are three columns, from the
// row above a pixel.
#ifndef KERNELS_CANNY_H
#define KERNELS_CANNY_H

#include "backend/kernels/support/element.h"

// A Gaussian with a sigma of 1.4, from the sums of the pixels at equal distances.
INLINE float blur(float middle, float near, float far) {
    return MULTIPLY_ADD(0.30576F, middle, MULTIPLY_ADD(0.23691F, near, 0.11021F * far));
}

// Sobel's derivatives along dimensions 0 and 1.
INLINE float slope_down(const float *left, const float *middle, const float *right) {
    return ((right[2] - left[0]) - (right[0] - left[2])) + 2 * (middle[2] - middle[0]);
}

INLINE float slope_across(const float *left, const float *right) {
    return ((right[2] - left[0]) + (right[0] - left[2])) + 2 * (right[1] - left[1]);
}

INLINE float gradient_strength(float down, float across, int fast) {
    return fast ? FLOAT_MATH(fabs)(down) + FLOAT_MATH(fabs)(across)
                : FLOAT_MATH(sqrt)(down * down + across * across);
}

// The gradient's line leaves the pixel between a straight and a diagonal neighbour, whose share is
// lesser / greater. The columns hold strengths. Of two equal pixels, as beside a
// clean step, the first is kept.
INLINE float local_maximum(const float *left, const float *middle, const float *right, float dx,
                           float dy) {
    float down = FLOAT_MATH(fabs)(dx), across = FLOAT_MATH(fabs)(dy), here = middle[1];
    float m0 = middle[0], m2 = middle[2], l0 = left[0], l1 = left[1], l2 = left[2];
    float r0 = right[0], r1 = right[1], r2 = right[2];
    bool falling = dx * dy >= 0, steep = down >= across;
    float lesser = down < across ? down : across, greater = down > across ? down : across;
    float ahead = falling ? m2 : m0, behind = falling ? m0 : m2;
    float far_ahead = falling ? r2 : r0, far_behind = falling ? l0 : l2;
    ahead = steep ? ahead : r1;
    behind = steep ? behind : l1;
    int32_t is_maximum = (greater * (here - ahead) >= lesser * (far_ahead - ahead)) &
                         (greater * (here - behind) > lesser * (far_behind - behind));
    return is_maximum ? here : 0;
}

#endif
