// The canny_blur and non_maximum_suppression kernels in one pass. A point is a band of strips,
// whose columns share their neighbours' gradients.
// Types: u8 f32
#include "backend/kernels/image/canny.h"
#include "backend/kernels/image/frame.h"
#include "backend/kernels/support/half.h"

#ifndef TYPE

#include "backend/cpu/kernels/strip.h"

enum { EDGE_STRIP = 384, EDGE_BAND = 64 }; // rows, and columns

typedef struct {
    Frame in;
    int32_t fast;
} ThinEdgesParameters;

KERNEL(thin_edges);

// The last five columns of pixels that were read, each with its number plus 3, or 0.
typedef struct {
    LINED_UP float pixels[5][EDGE_STRIP + 8];
    dim_t columns[5];
} RecentColumns;

#else

#include "backend/cpu/kernels/read_strip.h"

#define PARAMETERS ThinEdgesParameters
// `peaks` receives the greatest result of each point.
#define BUFFERS(X) X(float, out) X(float, peaks) X(const T, in)

// A strip with two more pixels at both ends. The blur sees zeros outside the image, and the blurred
// image is mirrored.
INLINE void NAME(blur_column)(float *to, RecentColumns *recent, const T *in, const Frame *frame,
                              dim_t first, dim_t y, int count) {
    y = inside_position(y, frame->dims.n[1], OUTSIDE_MIRROR);
    for (dim_t column = y; column < y + 5; column++) {
        if (recent->columns[column % 5] == column + 1) continue;
        recent->columns[column % 5] = column + 1;
        T spare[EDGE_STRIP + 8];
        const T *pixels =
            NAME(read_strip)(spare, in, frame, OUTSIDE_ZERO, first - 4, column - 2, count + 8);
        float *held = recent->pixels[column % 5];
        EACH_LANE (k, count + 8) held[k] = pixels[k];
    }
    const float *a = recent->pixels[y % 5], *b = recent->pixels[(y + 1) % 5],
                *c = recent->pixels[(y + 2) % 5];
    const float *d = recent->pixels[(y + 3) % 5], *e = recent->pixels[(y + 4) % 5];
    LINED_UP float half_done[EDGE_STRIP + 8];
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
    dim_t first = x * EDGE_STRIP, rows = p->in.dims.n[0], columns = p->in.dims.n[1];
    int count = strip_count(EDGE_STRIP, first, rows), fast = p->fast;
    dim_t begin = y * EDGE_BAND, end = within(begin + EDGE_BAND, 0, columns);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    LINED_UP float blurred[3][EDGE_STRIP + 8], strength[3][EDGE_STRIP + 8];
    LINED_UP float dx[2][EDGE_STRIP + 8], dy[2][EDGE_STRIP + 8];
    int32_t peak = 0; // numbers that are not negative are in the order of their bits
    RecentColumns recent;
    for (int k = 0; k < 5; k++) recent.columns[k] = 0;
    for (int turn = 0; turn < end - begin + 4; turn++) {
        int oldest = (turn + 1) % 3, older = (turn + 2) % 3, newest = turn % 3, side = turn % 2;
        NAME(blur_column)(blurred[newest], &recent, in, &p->in, first, begin - 2 + turn, count);
        if (turn < 2) continue;
        const float *left = blurred[oldest], *middle = blurred[older], *right = blurred[newest];
        EACH_LANE (k, count + 2) {
            float down = slope_down(left + k, middle + k, right + k),
                  across = slope_across(left + k, right + k);
            dx[side][k] = down, dy[side][k] = across;
            strength[newest][k] = gradient_strength(down, across, fast);
        }
        if (turn < 4) continue;
        dim_t column = begin + turn - 4;
        float *to = out + packed_offset(p->in.dims, first, column, z, w);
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
