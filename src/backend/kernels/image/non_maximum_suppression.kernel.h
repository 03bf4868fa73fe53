// Thin edges: the strength of a blurred image's gradient where it exceeds that on both sides along
// the gradient, interpolated between two neighbours. The rest, and the outermost pixels, are zero.
// Types: u8 f32
#include "backend/kernels/support/half.h"
#include "backend/kernels/support/strip.h"

#ifndef TYPE

#define SUPPRESSION_PIXELS 384
#ifdef DEVICE_CODE
#define SUPPRESSION_STRIP 1
#else
#define SUPPRESSION_STRIP SUPPRESSION_PIXELS
#endif

typedef struct {
    Frame in;
    dim_t band;   // the columns that one point covers, which share their neighbours' gradients
    int32_t fast; // whether the strength is the sum of the derivatives' magnitudes
} SuppressionParameters;

KERNEL(non_maximum_suppression);

// The last five columns of pixels that were read, each with its number plus 3, or 0.
typedef struct {
    LINED_UP float pixels[5][SUPPRESSION_STRIP + 8];
    dim_t columns[5];
} Recent;

// A Gaussian with a sigma of 1.4, from the sums of the pixels at equal distances.
INLINE float blur(float middle, float near, float far) {
    return MULTIPLY_ADD(0.30576F, middle, MULTIPLY_ADD(0.23691F, near, 0.11021F * far));
}

// The gradient's line leaves the pixel between a straight and a diagonal neighbour, whose share is
// lesser / greater. The arrays are strengths from the row above. Of two equal pixels, as beside a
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

#else

#define PARAMETERS SuppressionParameters
// `peaks` receives the greatest result of each point.
#define BUFFERS(X) X(float, out) X(float, peaks) X(const T, in)

// A strip with two more pixels at both ends. The blur sees zeros outside the image, and the blurred
// image is mirrored.
INLINE void NAME(blur_column)(float *to, Recent *recent, GLOBAL const T *in, const Frame *frame,
                              dim_t first, dim_t y, int count) {
    y = inside_position(y, frame->dims.n[1], OUTSIDE_MIRROR);
    for (dim_t column = y; column < y + 5; column++) {
        if (recent->columns[column % 5] == column + 1) continue;
        recent->columns[column % 5] = column + 1;
        T spare[SUPPRESSION_STRIP + 8];
        const T *pixels =
            NAME(read_strip)(spare, in, frame, OUTSIDE_ZERO, first - 4, column - 2, count + 8);
        float *held = recent->pixels[column % 5];
        EACH_LANE (k, count + 8) held[k] = pixels[k];
    }
    const float *a = recent->pixels[y % 5], *b = recent->pixels[(y + 1) % 5],
                *c = recent->pixels[(y + 2) % 5];
    const float *d = recent->pixels[(y + 3) % 5], *e = recent->pixels[(y + 4) % 5];
    LINED_UP float half_done[SUPPRESSION_STRIP + 8];
    EACH_LANE (k, count + 8) half_done[k] = blur(c[k], b[k] + d[k], a[k] + e[k]);
    EACH_LANE (k, count + 4) {
        to[k] = blur(half_done[k + 2], half_done[k + 1] + half_done[k + 3],
                     half_done[k] + half_done[k + 4]);
    }
    dim_t end = frame->dims.n[0] - first + 2;
    if (first <= 1) to[1 - first] = to[3 - first];
    if (end < count + 4) to[end] = to[end - 2];
}

// Three columns at a time are kept of the blurred image, and a column later of its gradient.
ELEMENT {
    dim_t first = x * SUPPRESSION_STRIP, rows = p->in.dims.n[0], columns = p->in.dims.n[1];
    int count = strip_count(SUPPRESSION_STRIP, first, rows), fast = p->fast;
    dim_t begin = y * p->band, end = within(begin + p->band, 0, columns);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    LINED_UP float blurred[3][SUPPRESSION_STRIP + 8], strength[3][SUPPRESSION_STRIP + 8];
    LINED_UP float dx[2][SUPPRESSION_STRIP + 8], dy[2][SUPPRESSION_STRIP + 8];
    int32_t peak = 0; // numbers that are not negative are in the order of their bits
    Recent recent;
    for (int k = 0; k < 5; k++) recent.columns[k] = 0;
    for (int turn = 0; turn < end - begin + 4; turn++) {
        int oldest = (turn + 1) % 3, older = (turn + 2) % 3, newest = turn % 3, side = turn % 2;
        NAME(blur_column)(blurred[newest], &recent, in, &p->in, first, begin - 2 + turn, count);
        if (turn < 2) continue;
        const float *left = blurred[oldest], *middle = blurred[older], *right = blurred[newest];
        EACH_LANE (k, count + 2) {
            float falling = right[k + 2] - left[k], rising = right[k] - left[k + 2];
            float down = dx[side][k] = (falling - rising) + 2 * (middle[k + 2] - middle[k]);
            float across = dy[side][k] = (falling + rising) + 2 * (right[k + 1] - left[k + 1]);
            strength[newest][k] = fast ? FLOAT_MATH(fabs)(down) + FLOAT_MATH(fabs)(across)
                                       : FLOAT_MATH(sqrt)(down * down + across * across);
        }
        if (turn < 4) continue;
        dim_t column = begin + turn - 4;
        GLOBAL float *to = out + packed_offset(p->in.dims, first, column, z, w);
        EACH_LANE (k, count) {
            to[k] = local_maximum(strength[oldest] + k, strength[older] + k, strength[newest] + k,
                                  dx[!side][k + 1], dy[!side][k + 1]);
        }
        for (int k = 0; (column == 0 || column == columns - 1) && k < count; k++) to[k] = 0;
        if (first == 0) to[0] = 0;
        if (first + count == rows) to[count - 1] = 0;
        for (int k = 0; k < count; k++) {
            int32_t bits = (int32_t)float_to_bits(to[k]);
            peak = bits > peak ? bits : peak;
        }
    }
    peaks[i] = float_from_bits((uint32_t)peak);
}

#endif
