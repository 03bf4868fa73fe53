// Measuring and segmenting images: histograms, sums, moments, edges and regions.
#include "api/c/image_arguments.h"
#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/image/equalise.h"
#include "ops/image/filters.h"
#include "ops/image/moments.h"
#include "ops/image/segment.h"

af_err af_histogram(af_array *out, af_array in, unsigned nbins, double minval, double maxval) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    if (!array_elements(a)) return call_return(&call, out, cast(&call, a, u32));
    CHECK(&call, nbins > 0 && nbins < INT32_MAX, AF_ERR_ARG,
          "nbins is %u; it must be from 1 to 2^31 - 2", nbins);
    check_finite(&call, minval, "minval");
    check_finite(&call, maxval, "maxval");
    CHECK(&call, minval <= maxval, AF_ERR_ARG, "minval is %g, which is above maxval, %g", minval,
          maxval);
    return call_return(&call, out, call.error ? a : histogram(&call, a, nbins, minval, maxval));
}

af_err af_hist_equal(af_array *out, af_array in, af_array hist) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    Array *counts = arg_typed(&call, hist, "hist", KIND_REAL);
    CHECK(&call, shape_rank(counts->dims) == 1, AF_ERR_ARG, "hist is %s; it must be a column",
          array_phrase(counts).text);
    return call_return(&call, out, equalise_histogram(&call, a, counts));
}

af_err af_sat(af_array *out, af_array in) {
    Call call = call_begin(__func__);
    Array *a = arg_image(&call, in, "in", AF_ERR_ARG);
    if (a->type == b8) a = cast(&call, a, s32);
    return call_return(&call, out, summed_areas(&call, a));
}

static Array *moments(Call *call, Array *a, af_moment_type moment) {
    return REQUIRE(call, moment > 0 && moment <= AF_MOMENT_FIRST_ORDER, AF_ERR_ARG,
                   "moment is %d, which is not a set of af_moment_type", moment)
               ? image_moments(call, a, moment)
               : array_failed();
}

af_err af_moments(af_array *out, af_array in, af_moment_type moment) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    return call_return(&call, out, cast(&call, moments(&call, a, moment), f32));
}

af_err af_moments_all(double *out, af_array in, af_moment_type moment) {
    Call call = call_begin(__func__);
    arg_pointer(&call, out, "out");
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    CHECK(&call, shape_above(a->dims, 1) == 1, AF_ERR_SIZE,
          "in is %s; it must be one image, unlike for af_moments", array_phrase(a).text);
    Array *all = moments(&call, a, moment);
    const void *values = download_scratch(&call, all);
    for (dim_t i = 0; values && i < all->dims.n[0]; i++)
        out[i] = all->type == f64 ? ((const double *)values)[i] : ((const float *)values)[i];
    return call_end(&call);
}

static void check_sobel_size(Call *call, unsigned size, const char *name) {
    enum { LARGEST = 31 };
    CHECK(call, size % 2 && size >= 3 && size <= LARGEST, AF_ERR_ARG,
          "%s is %u; it must be odd, from 3 to %d", name, size, LARGEST);
}

af_err af_sobel_operator(af_array *dx, af_array *dy, af_array img, unsigned ker_size) {
    Call call = call_begin(__func__);
    check_sobel_size(&call, ker_size, "ker_size");
    Array *down, *across;
    sobel(&call, arg_image(&call, img, "img", AF_ERR_SIZE), ker_size, &down, &across);
    return CALL_RETURN_TWO(&call, dx, down, dy, across);
}

af_err af_canny(af_array *out, af_array in, af_canny_threshold threshold_type,
                float low_threshold_ratio, float high_threshold_ratio, unsigned sobel_window,
                bool is_fast) {
    Call call = call_begin(__func__);
    Array *a = arg_image(&call, in, "in", AF_ERR_SIZE);
    CHECK(&call, !array_elements(a) || MINIMUM(a->dims.n[0], a->dims.n[1]) >= 5, AF_ERR_SIZE,
          "in is %s; it must be at least 5x5", array_phrase(a).text);
    bool otsu = threshold_type == AF_CANNY_THRESHOLD_AUTO_OTSU;
    CHECK(&call, otsu || threshold_type == AF_CANNY_THRESHOLD_MANUAL, AF_ERR_ARG,
          "threshold_type is %d, which is not an af_canny_threshold", threshold_type);
    check_not_negative(&call, low_threshold_ratio, "low_threshold_ratio");
    if (!otsu) check_not_negative(&call, high_threshold_ratio, "high_threshold_ratio");
    check_sobel_size(&call, sobel_window, "sobel_window");
    if (call.error) return call_end(&call);
    return call_return(
        &call, out,
        canny(&call, a, otsu, low_threshold_ratio, high_threshold_ratio, sobel_window, is_fast));
}

// The last whole number up to which the type holds them all.
static dim_t greatest_label(af_dtype type) {
    if (type == b8) return 1;
    int bits = MINIMUM(type_digits(type), 33);
    return ((dim_t)1 << (bits - type_is(type, KIND_SIGNED))) - type_is(type, KIND_INTEGER);
}

af_err af_regions(af_array *out, af_array in, af_connectivity connectivity, af_dtype ty) {
    Call call = call_begin(__func__);
    CHECK(&call, connectivity == AF_CONNECTIVITY_4 || connectivity == AF_CONNECTIVITY_8, AF_ERR_ARG,
          "connectivity is %d; it must be 4 or 8", connectivity);
    Array *mask = arg_image(&call, in, "in", AF_ERR_SIZE);
    check_unbatched(&call, mask, "in", AF_ERR_SIZE);
    ty = arg_type(&call, ty, "ty");
    CHECK(&call, type_is(ty, KIND_REAL), AF_ERR_TYPE, "ty is %s; it must be real", type_name(ty));
    dim_t count;
    Array *labels = label_regions(&call, mask, connectivity == AF_CONNECTIVITY_8, &count);
    CHECK(&call, count <= greatest_label(ty), AF_ERR_TYPE,
          "there are %lld regions, but ty is %s, which can number only %lld", count, type_name(ty),
          greatest_label(ty));
    return call_return(&call, out, cast(&call, labels, ty));
}

static const int64_t *seed_positions(Call *call, Array *seeds, const char *name, dim_t extent) {
    const int64_t *positions = download_scratch(call, cast(call, seeds, s64));
    for (dim_t i = 0; i < array_elements(seeds); i++) {
        CHECK(call, positions[i] >= 0 && positions[i] < extent, AF_ERR_ARG,
              "element %lld of %s is %lld, but that side of the image has %lld pixels", i, name,
              (dim_t)positions[i], extent);
    }
    return positions;
}

af_err af_confidence_cc(af_array *out, af_array in, af_array seedx, af_array seedy, unsigned radius,
                        unsigned multiplier, int iter, double segmented_value) {
    Call call = call_begin(__func__);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    Array *xs = arg_typed(&call, seedx, "seedx", KIND_REAL);
    Array *ys = arg_typed(&call, seedy, "seedy", KIND_REAL);
    check_unbatched(&call, a, "in", AF_ERR_ARG);
    check_not_empty(&call, a, "in");
    check_not_negative(&call, iter, "iter");
    CHECK(&call, shape_rank(xs->dims) == 1 && shape_equal(xs->dims, ys->dims), AF_ERR_ARG,
          "seedx is %s and seedy is %s; they must be columns of one length", array_phrase(xs).text,
          array_phrase(ys).text);
    const int64_t *rows = seed_positions(&call, xs, "seedx", a->dims.n[0]);
    const int64_t *columns = seed_positions(&call, ys, "seedy", a->dims.n[1]);
    Array *region =
        confidence_region(&call, a, rows, columns, array_elements(xs), radius, multiplier, iter);
    return call_return(
        &call, out, choose(&call, region, number(&call, a, segmented_value), number(&call, a, 0)));
}
