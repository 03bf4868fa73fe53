// Affine and perspective transforms, as mappings for `warp`.
#include "ops/image/transforms.h"

#include <math.h>
#include <string.h>

#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/image/geometry.h"
#include "ops/linalg/matmul.h"

// A computed extent. One that is out of range stays so.
static dim_t extent_of(double length) { return (dim_t)fmin(fmax(length, -1), 0x1p62); }

static Mapping affine(double a, double b, double c, double d, double e, double f) {
    return (Mapping){{{(float)a, (float)b, (float)c}, {(float)d, (float)e, (float)f}, {0, 0, 1}}};
}

static Array *warp_all(Call *call, Array *a, Mapping mapping, Shape dims, af_interp_type method) {
    return warp(call, a, &(Warp){&mapping, {1, 1}, dims, method});
}

// False if it has no inverse.
static bool invert(Mapping *mapping) {
    double cofactors[3][3], determinant = 0;
    float(*m)[3] = mapping->rows;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
            cofactors[i][j] = (double)m[i1][j1] * m[i2][j2] - (double)m[i1][j2] * m[i2][j1];
        }
    }
    for (int j = 0; j < 3; j++) determinant += m[0][j] * cofactors[0][j];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) m[i][j] = (float)(cofactors[j][i] / determinant);
    }
    return determinant != 0;
}

Array *transform_image(Call *call, Array *a, Array *matrices, bool inverse, Shape dims,
                       af_interp_type method) {
    Shape given = matrices->dims;
    dim_t count = shape_above(given, 1), size = shape_below(given, 2);
    const float *values = download_scratch(call, matrices);
    Mapping *mappings = call_scratch(call, (size_t)count * sizeof *mappings);
    for (dim_t i = 0; i < count && !call->error; i++) {
        mappings[i] = affine(0, 0, 0, 0, 0, 0);
        memcpy(&mappings[i], values + i * size, (size_t)size * sizeof *values);
        CHECK(call, inverse || invert(&mappings[i]), AF_ERR_ARG,
              "matrix %lld of transform is singular, so it cannot be applied forwards", i);
    }
    return warp(call, a, &(Warp){mappings, {given.n[2], given.n[3]}, dims, method});
}

Array *translate_image(Call *call, Array *a, float rows, float columns, Shape dims,
                       af_interp_type method) {
    return warp_all(call, a, affine(1, 0, rows, 0, 1, columns), dims, method);
}

Shape scaled_shape(Shape dims, float scale0, float scale1) {
    const float steps[] = {1 / scale0, 1 / scale1};
    for (int d = 0; d < 2; d++) dims.n[d] = extent_of((float)dims.n[d] / steps[d]);
    return dims;
}

Array *scale_image(Call *call, Array *a, float scale0, float scale1, Shape dims,
                   af_interp_type method) {
    bool fills = scale0 == 0 || scale1 == 0;
    double step0 = fills ? (double)a->dims.n[0] / (double)dims.n[0] : 1 / scale0;
    double step1 = fills ? (double)a->dims.n[1] / (double)dims.n[1] : 1 / scale1;
    return warp_all(call, a, affine(step0, 0, 0, 0, step1, 0), dims, method);
}

Array *skew_image(Call *call, Array *a, float skew0, float skew1, bool inverse, Shape dims,
                  af_interp_type method) {
    double first = tanf(skew0), second = tanf(skew1), gain = inverse ? 1 / (1 - first * second) : 1;
    Mapping mapping = inverse && (first == 0 || second == 0)
                          ? affine(1, first, 0, second, 1, 0)
                          : affine(gain, gain * second, 0, gain * first, gain, 0);
    return warp_all(call, a, mapping, dims, method);
}

// A float is never quite a right angle, but one that is meant to be should move whole pixels.
static double snapped(double cosine) {
    return fabs(cosine) < 1e-6 ? 0 : fabs(cosine) > 1 - 5e-13 ? round(cosine) : cosine;
}

// ArrayFire's results come from coefficients rounded to thousandths. So do ours while that moves no
// pixel by more than a quarter of one; in a photograph it would move them by several.
static void round_coefficients(Mapping *mapping, Shape dims) {
    if (dims.n[0] + dims.n[1] > 500) return;
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 3; j++) mapping->rows[i][j] = roundf(mapping->rows[i][j] * 1000) / 1000;
    }
}

Array *rotate_image(Call *call, Array *a, float theta, bool crop, af_interp_type method) {
    double c = snapped(cos((double)theta)), s = snapped(sin((double)theta));
    double rows = (double)a->dims.n[0], columns = (double)a->dims.n[1];
    Shape dims = a->dims;
    if (!crop) {
        dims.n[0] = extent_of(rows * fabs(c) + columns * fabs(s));
        dims.n[1] = extent_of(rows * fabs(s) + columns * fabs(c));
    }
    // The centre of the result comes from the centre of the image.
    double x = (double)(dims.n[0] - 1) / 2, y = (double)(dims.n[1] - 1) / 2;
    Mapping mapping =
        affine(c, s, (rows - 1) / 2 - c * x - s * y, -s, c, (columns - 1) / 2 + s * x - c * y);
    round_coefficients(&mapping, dims);
    return warp(call, a, &(Warp){&mapping, {1, 1}, dims, method, true});
}

Array *transform_corners(Call *call, Array *matrix, float d0, float d1) {
    af_dtype type = matrix->type == f64 ? f64 : f32;
    const float coordinates[3][4] = {{0, 0, d1, d1}, {0, d0, d0, 0}, {1, 1, 1, 1}};
    Array *corners = cast(call, upload(call, f32, shape_of(4, 3, 1, 1), coordinates), type);
    if (call->error) return array_failed();
    Array *moved = matmul(call, corners, AF_MAT_NONE, cast(call, matrix, type), AF_MAT_NONE);
    return divide(call, slice(call, moved, 1, 0, 2, 1), slice(call, moved, 1, 2, 1, 1));
}
