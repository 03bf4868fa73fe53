// Resizing, rotating and other geometric transforms.
#include <string.h>

#include "api/c/image_arguments.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/image/geometry.h"
#include "ops/linalg/matmul.h"

static void check_method(Call *call, af_interp_type method) {
    bool planar = method == AF_INTERP_NEAREST || method == AF_INTERP_LOWER ||
                  method == AF_INTERP_BILINEAR || method == AF_INTERP_BILINEAR_COSINE ||
                  method == AF_INTERP_BICUBIC || method == AF_INTERP_BICUBIC_SPLINE;
    CHECK(call, planar, AF_ERR_ARG,
          "method is %d; it must be AF_INTERP_NEAREST, AF_INTERP_LOWER, or one of the bilinear and "
          "bicubic methods",
          method);
}

static Array *arg_source(Call *call, af_array in, af_interp_type method) {
    Array *a = arg_array(call, in, "in");
    check_method(call, method);
    return check_not_empty(call, a, "in") ? a : array_failed();
}

// The image's own extents where either is 0.
static Shape arg_output(Call *call, const Array *a, dim_t odim0, dim_t odim1) {
    CHECK(call, odim0 >= 0 && odim1 >= 0, AF_ERR_SIZE,
          "odim0 is %lld and odim1 is %lld; neither may be negative", odim0, odim1);
    return odim0 && odim1 ? shape_of(odim0, odim1, a->dims.n[2], a->dims.n[3]) : a->dims;
}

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

static Array *transformed(Call *call, af_array in, af_array transform, dim_t odim0, dim_t odim1,
                          af_interp_type method, bool inverse) {
    Array *a = arg_source(call, in, method), *matrices = arg_array(call, transform, "transform");
    Shape given = matrices->dims;
    CHECK(call, matrices->type == f32, AF_ERR_ARG, "transform is %s; it must be f32",
          type_name(matrices->type));
    CHECK(call, given.n[0] == 3 && (given.n[1] == 2 || given.n[1] == 3) && array_elements(matrices),
          AF_ERR_SIZE, "transform is %s; it must be 3x2 or 3x3", shape_phrase(given).text);
    Warp how = {NULL, {given.n[2], given.n[3]}, arg_output(call, a, odim0, odim1), method};
    for (int d = 2; d < AF_MAX_DIMS; d++) {
        CHECK(
            call, given.n[d] == 1 || a->dims.n[d] == 1 || given.n[d] == a->dims.n[d], AF_ERR_SIZE,
            "in is %s and transform is %s; along dimension %d they must be equal, or one must be 1",
            shape_phrase(a->dims).text, shape_phrase(given).text, d);
        how.dims.n[d] = MAXIMUM(given.n[d], a->dims.n[d]);
    }
    dim_t count = shape_above(given, 1), size = shape_below(given, 2);
    const float *values = download_scratch(call, matrices);
    Mapping *mappings = call_scratch(call, (size_t)count * sizeof *mappings);
    for (dim_t i = 0; i < count && !call->error; i++) {
        mappings[i] = affine(0, 0, 0, 0, 0, 0);
        memcpy(&mappings[i], values + i * size, (size_t)size * sizeof *values);
        CHECK(call, inverse || invert(&mappings[i]), AF_ERR_ARG,
              "matrix %lld of transform is singular, so it cannot be applied forwards", i);
    }
    how.mappings = mappings;
    return warp(call, a, &how);
}

af_err af_transform(af_array *out, af_array in, af_array transform, dim_t odim0, dim_t odim1,
                    af_interp_type method, bool inverse) {
    Call call = call_begin(__func__);
    return call_return(&call, out,
                       transformed(&call, in, transform, odim0, odim1, method, inverse));
}

af_err af_transform_v2(af_array *out, af_array in, af_array transform, dim_t odim0, dim_t odim1,
                       af_interp_type method, bool inverse) {
    Call call = call_begin(__func__);
    return call_return_into(&call, out,
                            transformed(&call, in, transform, odim0, odim1, method, inverse));
}

af_err af_translate(af_array *out, af_array in, float trans0, float trans1, dim_t odim0,
                    dim_t odim1, af_interp_type method) {
    Call call = call_begin(__func__);
    Array *a = arg_source(&call, in, method);
    check_finite(&call, trans0, "trans0");
    check_finite(&call, trans1, "trans1");
    Shape dims = arg_output(&call, a, odim0, odim1);
    return call_return(&call, out,
                       warp_all(&call, a, affine(1, 0, trans0, 0, 1, trans1), dims, method));
}

static Array *scaled_to(Call *call, Array *a, Shape dims, af_interp_type method) {
    Mapping mapping = affine((double)a->dims.n[0] / (double)dims.n[0], 0, 0, 0,
                             (double)a->dims.n[1] / (double)dims.n[1], 0);
    return warp_all(call, a, mapping, dims, method);
}

af_err af_scale(af_array *out, af_array in, float scale0, float scale1, dim_t odim0, dim_t odim1,
                af_interp_type method) {
    Call call = call_begin(__func__);
    Array *a = arg_source(&call, in, method);
    Shape dims = arg_output(&call, a, odim0, odim1);
    check_finite(&call, scale0, "scale0");
    check_finite(&call, scale1, "scale1");
    bool sized = odim0 && odim1;
    CHECK(&call, sized || (scale0 > 0 && scale1 > 0), AF_ERR_SIZE,
          "scale0 is %g and scale1 is %g; both must be positive unless odim0 and odim1 are", scale0,
          scale1);
    if (scale0 == 0 || scale1 == 0)
        return call_return(&call, out, scaled_to(&call, a, dims, method));
    float steps[] = {1 / scale0, 1 / scale1};
    for (int d = 0; d < 2 && !sized; d++) dims.n[d] = extent_of((float)a->dims.n[d] / steps[d]);
    return call_return(&call, out,
                       warp_all(&call, a, affine(steps[0], 0, 0, 0, steps[1], 0), dims, method));
}

af_err af_resize(af_array *out, af_array in, dim_t odim0, dim_t odim1, af_interp_type method) {
    Call call = call_begin(__func__);
    Array *a = arg_source(&call, in, method);
    CHECK(&call, odim0 > 0 && odim1 > 0, AF_ERR_SIZE,
          "odim0 is %lld and odim1 is %lld; both must be positive", odim0, odim1);
    return call_return(&call, out, resize(&call, a, odim0, odim1, method));
}

af_err af_skew(af_array *out, af_array in, float skew0, float skew1, dim_t odim0, dim_t odim1,
               af_interp_type method, bool inverse) {
    Call call = call_begin(__func__);
    Array *a = arg_source(&call, in, method);
    check_finite(&call, skew0, "skew0");
    check_finite(&call, skew1, "skew1");
    double first = tanf(skew0), second = tanf(skew1), gain = inverse ? 1 / (1 - first * second) : 1;
    Mapping mapping = inverse && (first == 0 || second == 0)
                          ? affine(1, first, 0, second, 1, 0)
                          : affine(gain, gain * second, 0, gain * first, gain, 0);
    return call_return(&call, out,
                       warp_all(&call, a, mapping, arg_output(&call, a, odim0, odim1), method));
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

af_err af_rotate(af_array *out, af_array in, float theta, bool crop, af_interp_type method) {
    Call call = call_begin(__func__);
    Array *a = arg_array(&call, in, "in");
    check_method(&call, method);
    if (!check_finite(&call, theta, "theta") || !array_elements(a))
        return call_return(&call, out, a);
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
    return call_return(&call, out, warp(&call, a, &(Warp){&mapping, {1, 1}, dims, method, true}));
}

af_err af_transform_coordinates(af_array *out, af_array tf, float d0, float d1) {
    Call call = call_begin(__func__);
    Array *matrix = arg_typed(&call, tf, "tf", KIND_FLOAT);
    CHECK(&call, shape_equal(matrix->dims, shape_of(3, 3, 1, 1)), AF_ERR_ARG,
          "tf is %s; it must be 3x3", array_phrase(matrix).text);
    af_dtype type = matrix->type == f64 ? f64 : f32;
    const float coordinates[3][4] = {{0, 0, d1, d1}, {0, d0, d0, 0}, {1, 1, 1, 1}};
    Array *corners = cast(&call, upload(&call, f32, shape_of(4, 3, 1, 1), coordinates), type);
    if (call.error) return call_end(&call);
    Array *moved = matmul(&call, corners, AF_MAT_NONE, cast(&call, matrix, type), AF_MAT_NONE);
    return call_return(
        &call, out,
        divide(&call, slice(&call, moved, 1, 0, 2, 1), slice(&call, moved, 1, 2, 1, 1)));
}
