// Morphology, and the filters that replace each pixel by something of its window.
#include "api/c/image_arguments.h"
#include "ops/image/filters.h"
#include "ops/image/gaussians.h"

static af_err morphology(const char *name, af_array *out, af_array in, af_array mask, int rank,
                         bool greatest) {
    Call call = call_begin(name);
    Array *a = arg_image(&call, in, "in", AF_ERR_SIZE);
    Array *shape = arg_typed(&call, mask, "mask", KIND_REAL);
    check_not_empty(&call, shape, "mask");
    if (rank == 2) {
        check_unbatched(&call, shape, "mask", AF_ERR_SIZE);
    } else {
        CHECK(&call, shape_rank(a->dims) != 2 && shape_rank(shape->dims) == 3, AF_ERR_SIZE,
              "in is %s and mask is %s; in must have three or four dimensions, and mask three",
              array_phrase(a).text, array_phrase(shape).text);
    }
    return call_return(&call, out, morph(&call, a, shape, greatest));
}

af_err af_dilate(af_array *out, af_array in, af_array mask) {
    return morphology(__func__, out, in, mask, 2, true);
}

af_err af_erode(af_array *out, af_array in, af_array mask) {
    return morphology(__func__, out, in, mask, 2, false);
}

af_err af_dilate3(af_array *out, af_array in, af_array mask) {
    return morphology(__func__, out, in, mask, 3, true);
}

af_err af_erode3(af_array *out, af_array in, af_array mask) {
    return morphology(__func__, out, in, mask, 3, false);
}

static Outside arg_window(Call *call, dim_t length, dim_t width, af_border_type edge_pad) {
    check_positive(call, (double)width, "wind_width");
    check_positive(call, (double)length, "wind_length");
    CHECK(call, edge_pad == AF_PAD_ZERO || edge_pad == AF_PAD_SYM, AF_ERR_ARG,
          "edge_pad is %d; it must be AF_PAD_ZERO or AF_PAD_SYM", edge_pad);
    return edge_pad == AF_PAD_SYM ? OUTSIDE_MIRROR : OUTSIDE_ZERO;
}

static af_err extreme_filter(const char *name, af_array *out, af_array in, dim_t length,
                             dim_t width, af_border_type edge_pad, bool greatest) {
    Call call = call_begin(name);
    arg_window(&call, length, width, edge_pad);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    return call_return(&call, out, morph_box(&call, a, shape_of(length, width, 1, 1), greatest));
}

af_err af_minfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                  af_border_type edge_pad) {
    return extreme_filter(__func__, out, in, wind_length, wind_width, edge_pad, false);
}

af_err af_maxfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                  af_border_type edge_pad) {
    return extreme_filter(__func__, out, in, wind_length, wind_width, edge_pad, true);
}

static af_err median_2d(const char *name, af_array *out, af_array in, dim_t length, dim_t width,
                        af_border_type edge_pad) {
    Call call = call_begin(name);
    Outside outside = arg_window(&call, length, width, edge_pad);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    if (shape_rank(a->dims) == 1) width = 1;
    return call_return(&call, out, median_filter(&call, a, length, width, outside));
}

af_err af_medfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                  af_border_type edge_pad) {
    return median_2d(__func__, out, in, wind_length, wind_width, edge_pad);
}

af_err af_medfilt2(af_array *out, af_array in, dim_t wind_length, dim_t wind_width,
                   af_border_type edge_pad) {
    return median_2d(__func__, out, in, wind_length, wind_width, edge_pad);
}

af_err af_medfilt1(af_array *out, af_array in, dim_t wind_width, af_border_type edge_pad) {
    Call call = call_begin(__func__);
    Outside outside = arg_window(&call, wind_width, wind_width, edge_pad);
    Array *a = arg_typed(&call, in, "in", KIND_REAL);
    return call_return(&call, out, median_filter(&call, a, wind_width, 1, outside));
}

af_err af_bilateral(af_array *out, af_array in, float spatial_sigma, float chromatic_sigma,
                    bool isColor) {
    Call call = call_begin(__func__);
    check_not_negative(&call, spatial_sigma, "spatial_sigma");
    check_not_negative(&call, chromatic_sigma, "chromatic_sigma");
    Array *a = arg_image(&call, in, "in", AF_ERR_SIZE);
    return call_return(&call, out, bilateral(&call, a, spatial_sigma, chromatic_sigma));
}

af_err af_mean_shift(af_array *out, af_array in, float spatial_sigma, float chromatic_sigma,
                     unsigned iter, bool is_color) {
    Call call = call_begin(__func__);
    check_not_negative(&call, spatial_sigma, "spatial_sigma");
    check_not_negative(&call, chromatic_sigma, "chromatic_sigma");
    check_positive(&call, iter, "iter");
    Array *a = arg_image(&call, in, "in", AF_ERR_SIZE);
    CHECK(&call, !is_color || a->dims.n[2] == 3 || !array_elements(a), AF_ERR_SIZE,
          "in is %s; a colour image has 3 channels along dimension 2", array_phrase(a).text);
    return call_return(&call, out,
                       mean_shift(&call, a, spatial_sigma, chromatic_sigma, iter, is_color));
}

af_err af_anisotropic_diffusion(af_array *out, af_array in, float timestep, float conductance,
                                unsigned iterations, af_flux_function fftype,
                                af_diffusion_eq diffusion_kind) {
    Call call = call_begin(__func__);
    Array *a = arg_image(&call, in, "in", AF_ERR_SIZE);
    check_finite(&call, timestep, "timestep");
    check_positive(&call, fabsf(conductance), "conductance");
    check_positive(&call, iterations, "iterations");
    CHECK(&call, (unsigned)fftype <= AF_FLUX_EXPONENTIAL, AF_ERR_ARG,
          "fftype is %d, which is not an af_flux_function", fftype);
    CHECK(&call, (unsigned)diffusion_kind <= AF_DIFFUSION_MCDE, AF_ERR_ARG,
          "diffusion_kind is %d, which is not an af_diffusion_eq", diffusion_kind);
    return call_return(
        &call, out, diffuse(&call, a, timestep, conductance, iterations, fftype, diffusion_kind));
}

af_err af_gaussian_kernel(af_array *out, int rows, int cols, double sigma_r, double sigma_c) {
    Call call = call_begin(__func__);
    CHECK(&call, rows >= 0 && cols >= 0, AF_ERR_SIZE,
          "rows is %d and cols is %d; neither may be negative", rows, cols);
    return call_return(&call, out, gaussian_kernel(&call, rows, cols, sigma_r, sigma_c));
}

af_err af_dog(af_array *out, af_array in, int radius1, int radius2) {
    Call call = call_begin(__func__);
    check_not_negative(&call, radius1, "radius1");
    check_not_negative(&call, radius2, "radius2");
    Array *a = arg_image(&call, in, "in", AF_ERR_ARG);
    return call_return(&call, out, difference_of_gaussians(&call, a, radius1, radius2));
}
