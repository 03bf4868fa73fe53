// Thin edges: the strength of a blurred image's gradient where it exceeds that on both sides along
// the gradient, interpolated between two neighbours. The rest, and the outermost pixels, are zero.
// Types: u8 f32
#include "backend/kernels/strip.h"

#ifndef TYPE

#define RIDGE_STRIP STRIP_OF(RIDGE_PIXELS * sizeof(T))
#define RIDGE_PIXELS 512

typedef struct {
    Frame in;
    dim_t band;   // the columns that one point covers, which share their neighbours' gradients
    int32_t fast; // whether the strength is the sum of the derivatives' magnitudes
} RidgeParameters;

KERNEL(ridge);

typedef union {
    float value;
    int32_t bits;
} FloatBits;

// By the bits: the compiler would turn several choices into branches, which do not vectorise.
INLINE float pick(int32_t mask, float if_set, float if_clear) {
    FloatBits a = {if_set}, b = {if_clear};
    b.bits ^= (a.bits ^ b.bits) & mask;
    return b.value;
}

// A Gaussian with a sigma of 1.4, from the sums of the pixels at equal distances.
INLINE float blur(float middle, float near, float far) {
    return MULTIPLY_ADD(0.30576F, middle, MULTIPLY_ADD(0.23691F, near, 0.11021F * far));
}

// The gradient's line leaves the pixel between a straight and a diagonal neighbour. The arrays are
// strengths from the row above. Of two equal pixels, as beside a clean step, the first is kept.
INLINE float crest(const float *left, const float *middle, const float *right, float dx, float dy) {
    float down = FLOAT_MATH(fabs)(dx), across = FLOAT_MATH(fabs)(dy), here = middle[1];
    int32_t falling = -(dx * dy >= 0), steep = -(down >= across);
    float share = pick(steep, across, down) / pick(steep, down, across);
    float one = (1 - share) * pick(steep, pick(falling, middle[2], middle[0]), right[1]) +
                share * pick(falling, right[2], right[0]);
    float other = (1 - share) * pick(steep, pick(falling, middle[0], middle[2]), left[1]) +
                  share * pick(falling, left[0], left[2]);
    return pick(-(here >= one) & -(here > other), here, 0);
}

#else

#define PARAMETERS RidgeParameters
// `peaks` receives the greatest result of each point.
#define BUFFERS(X) X(float, out) X(float, peaks) X(const T, in)

// A strip with two more pixels at both ends. The blur sees zeros outside the image, and the blurred
// image is mirrored.
INLINE void NAME(blur_column)(float *to, GLOBAL const T *in, const Frame *frame, dim_t first,
                              dim_t y, int count) {
    T spare[5][RIDGE_STRIP + 8];
    const T *five[5];
    y = inside_position(y, frame->dims.n[1], OUTSIDE_MIRROR);
    for (int k = 0; k < 5; k++)
        five[k] =
            NAME(read_strip)(spare[k], in, frame, OUTSIDE_ZERO, first - 4, y + k - 2, count + 8);
    const T *a = five[0], *b = five[1], *c = five[2], *d = five[3], *e = five[4];
    float half_done[RIDGE_STRIP + 8];
    EACH_LANE (k, count + 8) half_done[k] = blur(c[k], (float)(b[k] + d[k]), (float)(a[k] + e[k]));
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
    dim_t first = x * RIDGE_STRIP, rows = p->in.dims.n[0], columns = p->in.dims.n[1];
    int count = strip_count(RIDGE_STRIP, first, rows), fast = p->fast;
    dim_t begin = y * p->band, end = within(begin + p->band, 0, columns);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    float blurred[3][RIDGE_STRIP + 4], strength[3][RIDGE_STRIP + 2];
    float dx[2][RIDGE_STRIP + 2], dy[2][RIDGE_STRIP + 2];
    FloatBits peak = {0};
    for (int turn = 0; turn < end - begin + 4; turn++) {
        int oldest = (turn + 1) % 3, older = (turn + 2) % 3, newest = turn % 3, side = turn % 2;
        NAME(blur_column)(blurred[newest], in, &p->in, first, begin - 2 + turn, count);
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
            to[k] = crest(strength[oldest] + k, strength[older] + k, strength[newest] + k,
                          dx[!side][k + 1], dy[!side][k + 1]);
        }
        for (int k = 0; (column == 0 || column == columns - 1) && k < count; k++) to[k] = 0;
        if (first == 0) to[0] = 0;
        if (first + count == rows) to[count - 1] = 0;
        int32_t most = peak.bits; // numbers that are not negative are in the order of their bits
        for (int k = 0; k < count; k++) {
            FloatBits here = {to[k]};
            most = here.bits > most ? here.bits : most;
        }
        peak.bits = most;
    }
    peaks[i] = peak.value;
}

#endif
