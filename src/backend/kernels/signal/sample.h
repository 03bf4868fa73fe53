// Template: sampling a grid of TYPE at a real position, by any af_interp_type.
//
// Grid points lie at 0, 1, 2 and so on. Those outside count as zero, or with `clamp` as the nearest
// one inside. Positions must be finite and fit a dim_t: the caller deals with those far outside.
// Integer grids are sampled in float.
#include "backend/kernels/support/types.h"

#ifndef KERNELS_SAMPLE_H
#define KERNELS_SAMPLE_H

// The values of af_interp_type, which device code cannot see.
enum {
    SAMPLE_NEAREST,
    SAMPLE_LINEAR,
    SAMPLE_BILINEAR,
    SAMPLE_CUBIC,
    SAMPLE_LOWER,
    SAMPLE_LINEAR_COSINE,
    SAMPLE_BILINEAR_COSINE,
    SAMPLE_BICUBIC,
    SAMPLE_CUBIC_SPLINE,
    SAMPLE_BICUBIC_SPLINE
};

// How many grid points a method reads along each dimension: 1, 2 or 4.
INLINE int sample_points(int method) {
    if (method == SAMPLE_NEAREST || method == SAMPLE_LOWER) return 1;
    return method == SAMPLE_CUBIC || method >= SAMPLE_BICUBIC ? 4 : 2;
}

// The types of a position and of a result.
#define POSITION NAME(Position)
#define SAMPLE NAME(Sample)

#endif

#undef SAMPLE_PI
#if IS_INTEGER || IS_SINGLE
#define SAMPLE_PI 3.14159265F
#else
#define SAMPLE_PI 3.14159265358979323846
#endif

#undef SAMPLE_MATH
#if IS_INTEGER
typedef float POSITION;
typedef float SAMPLE;
#define SAMPLE_MATH(name) FLOAT_MATH(name)
#else
typedef PART POSITION;
typedef T SAMPLE;
#define SAMPLE_MATH(name) MATH(name)
#endif

// The grid points that one dimension contributes. Their offsets are always inside the grid.
typedef struct {
    dim_t offsets[4];
    POSITION weights[4];
} NAME(Taps);

INLINE NAME(Taps)
    NAME(sample_taps)(POSITION at, dim_t length, dim_t stride, int method, bool clamp, int points) {
    NAME(Taps) taps = {{0}, {1}};
    POSITION below = SAMPLE_MATH(floor)(at), t = at - below, s = 1 - t;
    dim_t first = (dim_t)below - (points == 4);
    if (points == 1) {
        // Halves round away from zero.
        first += method == SAMPLE_NEAREST && (at < 0 ? 2 * t > 1 : 2 * t >= 1);
    } else if (points == 2) {
        if (method >= SAMPLE_LINEAR_COSINE) t = (1 - SAMPLE_MATH(cos)(t * SAMPLE_PI)) / 2;
        taps.weights[0] = 1 - t;
        taps.weights[1] = t;
    } else {
        // A Hermite cubic, whose slope at a grid point is the difference of the neighbours, or for
        // the Catmull-Rom spline half of it.
        POSITION slope = method >= SAMPLE_CUBIC_SPLINE ? (POSITION)0.5F : 1;
        POSITION rise = t * t * (3 - 2 * t), left = slope * t * s * s, right = slope * t * t * s;
        taps.weights[0] = -left;
        taps.weights[1] = 1 - rise + right;
        taps.weights[2] = rise + left;
        taps.weights[3] = -right;
    }
    for (int k = 0; k < points; k++) {
        dim_t point = first + k, inside = point < 0 ? 0 : point < length ? point : length - 1;
        taps.offsets[k] = inside * stride;
        if (!clamp && inside != point) taps.weights[k] = 0;
    }
    return taps;
}

// sum + weight * value. A value of weight 0 is left out, since it may be NaN or infinite.
INLINE SAMPLE NAME(sample_add)(SAMPLE sum, POSITION weight, SAMPLE value) {
    SAMPLE zero = {0};
    value = weight != 0 ? value : zero;
#if IS_COMPLEX
    return MAKE_COMPLEX(sum.real + weight * value.real, sum.imag + weight * value.imag);
#else
    return sum + weight * value;
#endif
}

INLINE SAMPLE NAME(sample_along)(GLOBAL const T *line, const NAME(Taps) * taps, int points) {
    SAMPLE sum = {0};
    for (int k = 0; k < points; k++) {
        sum = NAME(sample_add)(sum, taps->weights[k], line[taps->offsets[k]]);
    }
    return sum;
}

// These two take sample_points(method) as a constant, which unrolls their loops.
INLINE SAMPLE NAME(sample_line_by)(GLOBAL const T *line, dim_t length, dim_t stride, POSITION x,
                                   int method, bool clamp, int points) {
    NAME(Taps) taps = NAME(sample_taps)(x, length, stride, method, clamp, points);
    return NAME(sample_along)(line, &taps, points);
}

INLINE SAMPLE NAME(sample_plane_by)(GLOBAL const T *plane, dim_t x_length, dim_t y_length,
                                    dim_t x_stride, dim_t y_stride, POSITION x, POSITION y,
                                    int method, bool clamp, int points) {
    NAME(Taps) xs = NAME(sample_taps)(x, x_length, x_stride, method, clamp, points);
    NAME(Taps) ys = NAME(sample_taps)(y, y_length, y_stride, method, clamp, points);
    SAMPLE sum = {0};
    for (int k = 0; k < points; k++) {
        SAMPLE line = NAME(sample_along)(plane + ys.offsets[k], &xs, points);
        sum = NAME(sample_add)(sum, ys.weights[k], line);
    }
    return sum;
}

INLINE SAMPLE NAME(sample_line)(GLOBAL const T *line, dim_t length, dim_t stride, POSITION x,
                                int method, bool clamp) {
    switch (sample_points(method)) {
    case 1: return NAME(sample_line_by)(line, length, stride, x, method, clamp, 1);
    case 2: return NAME(sample_line_by)(line, length, stride, x, method, clamp, 2);
    default: return NAME(sample_line_by)(line, length, stride, x, method, clamp, 4);
    }
}

INLINE SAMPLE NAME(sample_plane)(GLOBAL const T *plane, dim_t x_length, dim_t y_length,
                                 dim_t x_stride, dim_t y_stride, POSITION x, POSITION y, int method,
                                 bool clamp) {
    switch (sample_points(method)) {
    case 1:
        return NAME(sample_plane_by)(plane, x_length, y_length, x_stride, y_stride, x, y, method,
                                     clamp, 1);
    case 2:
        return NAME(sample_plane_by)(plane, x_length, y_length, x_stride, y_stride, x, y, method,
                                     clamp, 2);
    default:
        return NAME(sample_plane_by)(plane, x_length, y_length, x_stride, y_stride, x, y, method,
                                     clamp, 4);
    }
}
