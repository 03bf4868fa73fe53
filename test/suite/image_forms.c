// The image functions on views, unevaluated expressions and empty arrays.
#include "support/forms.h"

SUITE(image_forms);

static double moment;

static af_err through_memory(af_array *out, af_array in) {
    void *picture;
    af_err error = af_save_image_memory(&picture, in, AF_FIF_BMP);
    if (error) return error;
    error = af_load_image_memory(out, picture);
    OK(af_delete_image_memory(picture));
    return error;
}

FORM(dilate, af_dilate(out, in[0], in[1]))
FORM(erode, af_erode(out, in[0], in[1]))
FORM(dilate3, af_dilate3(out, in[0], in[1]))
FORM(erode3, af_erode3(out, in[0], in[1]))
FORM(minfilt, af_minfilt(out, in[0], 3, 9, AF_PAD_ZERO))
FORM(maxfilt, af_maxfilt(out, in[0], 2, 3, AF_PAD_ZERO))
FORM(medfilt, af_medfilt(out, in[0], 3, 3, AF_PAD_SYM))
FORM(medfilt1, af_medfilt1(out, in[0], 5, AF_PAD_ZERO))
FORM(medfilt2, af_medfilt2(out, in[0], 13, 11, AF_PAD_SYM))
FORM(bilateral, af_bilateral(out, in[0], 1, 3, false))
FORM(mean_shift, af_mean_shift(out, in[0], 1, 6, 3, true))
FORM(diffusion, af_anisotropic_diffusion(out, in[0], 0.125F, 1, 2, 0, 0))
FORM(dog, af_dog(out, in[0], 1, 2))
FORM(iterative_deconv, af_iterative_deconv(out, in[0], in[1], 2, 1e-4F, 0))
FORM(inverse_deconv, af_inverse_deconv(out, in[0], in[1], 1, 0))
FORM(histogram, af_histogram(out, in[0], 5, 0, 10))
FORM(hist_equal, af_hist_equal(out, in[0], in[1]))
FORM(sat, af_sat(out, in[0]))
FORM(moments, af_moments(out, in[0], AF_MOMENT_FIRST_ORDER))
FORM(moments_all, number_result(out, af_moments_all(&moment, in[0], AF_MOMENT_M11), &moment, NULL))
FORM(sobel, af_sobel_operator(out, out + 1, in[0], 3))
FORM(canny, af_canny(out, in[0], AF_CANNY_THRESHOLD_AUTO_OTSU, 0.5F, 0, 3, false))
FORM(regions, af_regions(out, in[0], AF_CONNECTIVITY_4, u32))
FORM(confidence_cc, af_confidence_cc(out, in[0], in[1], in[2], 1, 1, 2, 5))
FORM(match_template, af_match_template(out, in[0], in[1], AF_ZSAD))
FORM(nearest_neighbour, af_nearest_neighbour(out, out + 1, in[0], in[1], 1, 1, AF_SSD))
FORM(hamming_matcher, af_hamming_matcher(out, out + 1, in[0], in[1], 0, 1))
FORM(resize, af_resize(out, in[0], 9, 4, AF_INTERP_BILINEAR))
FORM(resize_nearest, af_resize(out, in[0], 9, 4, AF_INTERP_NEAREST))
FORM(rotate, af_rotate(out, in[0], 1, false, AF_INTERP_BICUBIC))
FORM(translate, af_translate(out, in[0], 1, -1, 0, 0, AF_INTERP_NEAREST))
FORM(scale, af_scale(out, in[0], 2, 0.7F, 0, 0, AF_INTERP_BILINEAR))
FORM(skew, af_skew(out, in[0], 0.2F, 0.1F, 0, 0, AF_INTERP_LOWER, true))
FORM(transform, af_transform(out, in[0], in[1], 0, 0, AF_INTERP_BILINEAR, true))
FORM(transform_v2, af_transform_v2(out, in[0], in[1], 0, 0, AF_INTERP_NEAREST, true))
FORM(transform_coordinates, af_transform_coordinates(out, in[0], 4, 5))
FORM(rgb2gray, af_rgb2gray(out, in[0], 0.2F, 0.7F, 0.1F))
FORM(gray2rgb, af_gray2rgb(out, in[0], 0.2F, 0.7F, 0.1F))
FORM(rgb2hsv, af_rgb2hsv(out, in[0]))
FORM(hsv2rgb, af_hsv2rgb(out, in[0]))
FORM(rgb2ycbcr, af_rgb2ycbcr(out, in[0], AF_YCC_709))
FORM(ycbcr2rgb, af_ycbcr2rgb(out, in[0], AF_YCC_709))
FORM(color_space, af_color_space(out, in[0], AF_RGB, AF_GRAY))
FORM(save, through_memory(out, in[0]))

// clang-format off
#define GREY SOME(f32, 8, 7)
#define COLOUR SOME(f32, 8, 7, 3)
#define BATCH SOME(f32, 8, 7, 3, 2)
#define MASK(...) {f32, DIMS(__VA_ARGS__), -1, 3}
#define SEEDS {u32, DIMS(2), 0, 6}
#define MATRICES {f32, DIMS(3, 2, 3), 0, 1}
// clang-format on

#define CHECK_FORMS(...)                                                                           \
    const FormCase cases[] = {__VA_ARGS__};                                                        \
    check_forms(cases, LENGTH(cases))

Test(image_forms, filters) {
    CHECK_FORMS(
        {FORM_OF(dilate), {BATCH, MASK(3, 4)}}, {FORM_OF(erode), {BATCH, SOME(f32, 4, 4)}},
        {FORM_OF(dilate3), {BATCH, MASK(3, 2, 2)}}, {FORM_OF(erode3), {BATCH, MASK(3, 2, 2)}},
        {FORM_OF(minfilt), {BATCH}}, {FORM_OF(maxfilt), {BATCH}}, {FORM_OF(medfilt), {BATCH}},
        {FORM_OF(medfilt1), {BATCH}}, {FORM_OF(medfilt2), {BATCH}}, {FORM_OF(bilateral), {BATCH}},
        {FORM_OF(mean_shift), {BATCH}}, {FORM_OF(diffusion), {BATCH}, 1e-5},
        {FORM_OF(dog), {BATCH}, 1e-5}, {FORM_OF(iterative_deconv), {GREY, SOME(f32, 3, 2)}, 1e-5},
        {FORM_OF(inverse_deconv), {COLOUR, SOME(f32, 3, 2)}, 1e-5});
}

Test(image_forms, analysis) {
    CHECK_FORMS({FORM_OF(histogram), {BATCH}},
                {FORM_OF(hist_equal), {SOME(u8, 8, 7), SOME(u32, 10)}},
                {FORM_OF(sat), {SOME(u8, 8, 7, 2)}}, {FORM_OF(moments), {COLOUR}, 1e-5},
                {FORM_OF(moments_all), {GREY}, 1e-5}, {FORM_OF(sobel), {BATCH}},
                {FORM_OF(canny), {COLOUR}}, {FORM_OF(regions), {{b8, DIMS(8, 7), 0, 2}}},
                {FORM_OF(confidence_cc), {GREY, SEEDS, SEEDS}},
                {FORM_OF(match_template), {BATCH, SOME(f32, 3, 2)}, 1e-5},
                {FORM_OF(nearest_neighbour), {SOME(f32, 3, 7), GREY}},
                {FORM_OF(hamming_matcher), {SOME(u8, 8, 3), SOME(u8, 8, 7)}});
}

Test(image_forms, geometry) {
    CHECK_FORMS({FORM_OF(resize), {BATCH}}, {FORM_OF(resize_nearest), {BATCH}},
                {FORM_OF(rotate), {BATCH}}, {FORM_OF(translate), {BATCH}},
                {FORM_OF(scale), {BATCH}}, {FORM_OF(skew), {BATCH}},
                {FORM_OF(transform), {BATCH, MATRICES}}, {FORM_OF(transform_v2), {GREY, MATRICES}},
                {FORM_OF(transform_coordinates), {SOME(f32, 3, 3)}});
}

Test(image_forms, colour_and_files) {
    CHECK_FORMS({FORM_OF(rgb2gray), {COLOUR}}, {FORM_OF(gray2rgb), {GREY}},
                {FORM_OF(rgb2hsv), {COLOUR}}, {FORM_OF(hsv2rgb), {COLOUR}},
                {FORM_OF(rgb2ycbcr), {COLOUR}}, {FORM_OF(ycbcr2rgb), {COLOUR}},
                {FORM_OF(color_space), {GREY}}, {FORM_OF(save), {COLOUR}});
}
