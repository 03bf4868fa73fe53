// The feature detectors, and homographies.
#include "api/c/features.h"
#include "api/c/image_arguments.h"
#include "ops/core/layout.h"
#include "ops/image/filters.h"
#include "ops/vision/detectors.h"
#include "ops/vision/homography.h"

static Array *arg_picture(Call *call, af_array handle) {
    enum { LONGEST_SIDE = 1 << 22 }; // so that an f32 holds a position, in a doubled picture too
    Array *picture = arg_typed(call, handle, "in", KIND_REAL);
    CHECK(call, shape_rank(picture->dims) <= 2, AF_ERR_SIZE,
          "in is %s; it must be one grey picture, such as af_rgb2gray gives",
          array_phrase(picture).text);
    CHECK(call,
          array_elements(picture) <= INT32_MAX &&
              MAXIMUM(picture->dims.n[0], picture->dims.n[1]) <= LONGEST_SIDE,
          AF_ERR_SIZE, "in is %s; it must have fewer than 2^31 pixels, and up to 2^22 on a side",
          array_phrase(picture).text);
    return call->error || !array_elements(picture) ? array_failed() : picture;
}

static void check_between(Call *call, double value, double least, double most, const char *name) {
    CHECK(call, value >= least && value <= most, AF_ERR_ARG,
          "%s is %.10g; it must be from %g to %g", name, value, least, most);
}

// The most features that a ratio to the pixels allows.
static dim_t arg_ratio(Call *call, float ratio, const Array *picture) {
    if (!check_positive(call, ratio, "feature_ratio")) return 0;
    return (dim_t)fmin(ceil((double)ratio * (double)array_elements(picture)), INT32_MAX);
}

af_err af_fast(af_features *out, af_array in, float thr, unsigned arc_length, bool non_max,
               float feature_ratio, unsigned edge) {
    Call call = call_begin(__func__);
    arg_pointer(&call, out, "out");
    Array *picture = arg_picture(&call, in);
    check_positive(&call, thr, "thr");
    check_between(&call, arc_length, 9, 16, "arc_length");
    dim_t most = arg_ratio(&call, feature_ratio, picture);
    check_between(&call, feature_ratio, 0, 1, "feature_ratio");
    if (call.error) return call_end(&call);
    Array *table = fast_corners(&call, picture, thr, (int)arc_length, non_max, edge, most);
    return call_return_features(&call, out, table, NULL, NULL);
}

af_err af_harris(af_features *out, af_array in, unsigned max_corners, float min_response,
                 float sigma, unsigned block_size, float k_thr) {
    Call call = call_begin(__func__);
    arg_pointer(&call, out, "out");
    Array *picture = arg_picture(&call, in);
    if (!max_corners) check_positive(&call, min_response, "with no max_corners, min_response");
    if (block_size) check_between(&call, block_size, 3, LONGEST_BOX, "block_size");
    else check_between(&call, sigma, 0.5, 5, "with no block_size, sigma");
    check_finite(&call, k_thr, "k_thr");
    CHECK(&call, k_thr >= 0.01F, AF_ERR_ARG, "k_thr is %g; it must be at least 0.01", k_thr);
    if (call.error) return call_end(&call);
    // A Gaussian has the greatest odd number of taps up to six sigmas.
    Array *window = block_size ? box_window(&call, (int)block_size)
                               : gaussian(&call, f32, ((dim_t)(6 * sigma) - 1) | 1, sigma);
    Array *table = harris_corners(&call, picture, window, k_thr, min_response, max_corners);
    return call_return_features(&call, out, table, NULL, NULL);
}

af_err af_susan(af_features *out, af_array in, unsigned radius, float diff_thr, float geom_thr,
                float feature_ratio, unsigned edge) {
    Call call = call_begin(__func__);
    arg_pointer(&call, out, "out");
    Array *picture = arg_picture(&call, in);
    // ArrayFire's tests expect this error of SUSAN alone.
    CHECK(&call, picture->dims.n[0] <= 1 || picture->dims.n[1] > 1, AF_ERR_ARG,
          "in is %s; it must be a picture, not one column", array_phrase(picture).text);
    check_between(&call, radius, 1, 9, "radius");
    check_positive(&call, diff_thr, "diff_thr");
    check_positive(&call, geom_thr, "geom_thr");
    dim_t most = arg_ratio(&call, feature_ratio, picture);
    check_between(&call, feature_ratio, 0, 1, "feature_ratio");
    if (call.error) return call_end(&call);
    Array *table = susan_corners(&call, picture, (int)radius, diff_thr, geom_thr, edge, most);
    return call_return_features(&call, out, table, NULL, NULL);
}

af_err af_orb(af_features *feat, af_array *desc, af_array in, float fast_thr, unsigned max_feat,
              float scl_fctr, unsigned levels, bool blur_img) {
    Call call = call_begin(__func__);
    arg_pointer(&call, feat, "feat");
    arg_pointer(&call, desc, "desc");
    Array *picture = arg_picture(&call, in);
    check_positive(&call, fast_thr, "fast_thr");
    check_positive(&call, max_feat, "max_feat");
    check_finite(&call, scl_fctr, "scl_fctr");
    CHECK(&call, scl_fctr > 1, AF_ERR_ARG, "scl_fctr is %g; it must be more than 1", scl_fctr);
    check_between(&call, levels, 1, ORB_MOST_LEVELS, "levels");
    if (call.error) return call_end(&call);
    Described found =
        orb_features(&call, picture, fast_thr, scl_fctr, (int)levels, blur_img, max_feat);
    return call_return_features(&call, feat, found.table, desc, found.descriptors);
}

static af_err sift(const char *name, af_features *feat, af_array *desc, af_array in,
                   unsigned n_layers, SiftSettings settings, float feature_ratio) {
    Call call = call_begin(name);
    arg_pointer(&call, feat, "feat");
    arg_pointer(&call, desc, "desc");
    Array *picture = arg_picture(&call, in);
    check_between(&call, n_layers, 1, SIFT_MOST_LAYERS, "n_layers");
    check_positive(&call, settings.contrast, "contrast_thr");
    CHECK(&call, settings.edge_ratio >= 1, AF_ERR_ARG, "edge_thr is %g; it must be at least 1",
          settings.edge_ratio);
    check_between(&call, settings.sigma, 0.5, 32, "init_sigma");
    check_positive(&call, settings.intensity_scale, "intensity_scale");
    dim_t most = arg_ratio(&call, feature_ratio, picture);
    if (call.error) return call_end(&call);
    settings.layers = (int)n_layers;
    Described found = sift_features(&call, picture, &settings, most);
    return call_return_features(&call, feat, found.table, desc, found.descriptors);
}

af_err af_sift(af_features *feat, af_array *desc, af_array in, unsigned n_layers,
               float contrast_thr, float edge_thr, float init_sigma, bool double_input,
               float intensity_scale, float feature_ratio) {
    SiftSettings settings = {0, contrast_thr, edge_thr, init_sigma, intensity_scale, double_input};
    return sift(__func__, feat, desc, in, n_layers, settings, feature_ratio);
}

af_err af_gloh(af_features *feat, af_array *desc, af_array in, unsigned n_layers,
               float contrast_thr, float edge_thr, float init_sigma, bool double_input,
               float intensity_scale, float feature_ratio) {
    SiftSettings settings = {
        0, contrast_thr, edge_thr, init_sigma, intensity_scale, double_input, .gloh = true};
    return sift(__func__, feat, desc, in, n_layers, settings, feature_ratio);
}

af_err af_homography(af_array *H, int *inliers, af_array x_src, af_array y_src, af_array x_dst,
                     af_array y_dst, af_homography_type htype, float inlier_thr,
                     unsigned iterations, af_dtype otype) {
    Call call = call_begin(__func__);
    arg_pointer(&call, H, "H");
    arg_pointer(&call, inliers, "inliers");
    const af_array handles[] = {x_src, y_src, x_dst, y_dst};
    const char *const names[] = {"x_src", "y_src", "x_dst", "y_dst"};
    Array *coordinates[4];
    for (int i = 0; i < 4; i++) {
        Array *a = coordinates[i] = arg_typed(&call, handles[i], names[i], KIND_REAL);
        CHECK(&call, shape_is_line(a->dims) || !array_elements(a), AF_ERR_ARG,
              "%s is %s; it must be a vector", names[i], array_phrase(a).text);
        CHECK(&call, array_elements(a) == array_elements(coordinates[0]), AF_ERR_ARG,
              "x_src has %lld points and %s has %lld; they must be matched one to one",
              array_elements(coordinates[0]), names[i], array_elements(a));
    }
    dim_t count = array_elements(coordinates[0]), agreeing = 0;
    CHECK(&call, count >= 4, AF_ERR_ARG, "there are %lld points; a homography needs at least 4",
          count);
    CHECK(&call, count < INT32_MAX, AF_ERR_SIZE, "%lld points are more than an int counts", count);
    CHECK(&call, htype == AF_HOMOGRAPHY_RANSAC || htype == AF_HOMOGRAPHY_LMEDS, AF_ERR_ARG,
          "htype is %d; it must be AF_HOMOGRAPHY_RANSAC or AF_HOMOGRAPHY_LMEDS", htype);
    if (htype == AF_HOMOGRAPHY_RANSAC) check_positive(&call, inlier_thr, "inlier_thr");
    check_positive(&call, iterations, "iterations");
    CHECK(&call, otype == f32 || otype == f64, AF_ERR_TYPE, "otype is %d; it must be f32 or f64",
          otype);
    if (call.error) return call_end(&call);
    Homography h =
        estimate_homography(&call, coordinates, htype, inlier_thr, iterations, &agreeing);
    // Stored row by row, it is the transpose, which is what af_transform takes.
    float singles[9];
    for (int k = 0; k < 9; k++) singles[k] = (float)h.rows[k / 3][k % 3];
    const void *elements = otype == f32 ? (const void *)singles : h.rows;
    af_err error = call_return(&call, H, upload(&call, otype, shape_of(3, 3, 1, 1), elements));
    if (!error) *inliers = (int)agreeing;
    return error;
}
