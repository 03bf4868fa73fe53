// Resizing, rotating and other geometric transforms.
#include "api/c/image_arguments.h"
#include "ops/image/geometry.h"
#include "ops/image/transforms.h"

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

static Array *transformed(Call *call, af_array in, af_array transform, dim_t odim0, dim_t odim1,
                          af_interp_type method, bool inverse) {
    Array *a = arg_source(call, in, method), *matrices = arg_array(call, transform, "transform");
    Shape given = matrices->dims;
    CHECK(call, matrices->type == f32, AF_ERR_ARG, "transform is %s; it must be f32",
          type_name(matrices->type));
    CHECK(call, given.n[0] == 3 && (given.n[1] == 2 || given.n[1] == 3) && array_elements(matrices),
          AF_ERR_SIZE, "transform is %s; it must be 3x2 or 3x3", shape_phrase(given).text);
    Shape dims = arg_output(call, a, odim0, odim1);
    for (int d = 2; d < AF_MAX_DIMS; d++) {
        CHECK(
            call, given.n[d] == 1 || a->dims.n[d] == 1 || given.n[d] == a->dims.n[d], AF_ERR_SIZE,
            "in is %s and transform is %s; along dimension %d they must be equal, or one must be 1",
            shape_phrase(a->dims).text, shape_phrase(given).text, d);
        dims.n[d] = MAXIMUM(given.n[d], a->dims.n[d]);
    }
    return transform_image(call, a, matrices, inverse, dims, method);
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
    return call_return(&call, out, translate_image(&call, a, trans0, trans1, dims, method));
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
    if (!sized) dims = scaled_shape(dims, scale0, scale1);
    return call_return(&call, out, scale_image(&call, a, scale0, scale1, dims, method));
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
    Shape dims = arg_output(&call, a, odim0, odim1);
    return call_return(&call, out, skew_image(&call, a, skew0, skew1, inverse, dims, method));
}

af_err af_rotate(af_array *out, af_array in, float theta, bool crop, af_interp_type method) {
    Call call = call_begin(__func__);
    Array *a = arg_array(&call, in, "in");
    check_method(&call, method);
    if (!check_finite(&call, theta, "theta") || !array_elements(a))
        return call_return(&call, out, a);
    return call_return(&call, out, rotate_image(&call, a, theta, crop, method));
}

af_err af_transform_coordinates(af_array *out, af_array tf, float d0, float d1) {
    Call call = call_begin(__func__);
    Array *matrix = arg_typed(&call, tf, "tf", KIND_FLOAT);
    CHECK(&call, shape_equal(matrix->dims, shape_of(3, 3, 1, 1)), AF_ERR_ARG,
          "tf is %s; it must be 3x3", array_phrase(matrix).text);
    return call_return(&call, out, transform_corners(&call, matrix, d0, d1));
}
