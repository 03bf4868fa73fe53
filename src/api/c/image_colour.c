// Colour spaces. The channels lie along dimension 2.
#include "api/c/image_arguments.h"
#include "ops/image/colour.h"

static Array *arg_channels(Call *call, af_array handle, const char *name, dim_t channels) {
    Array *a = arg_typed(call, handle, name, KIND_REAL);
    return REQUIRE(call, a->dims.n[2] == channels || !array_elements(a), AF_ERR_ARG,
                   "%s is %s; its channels, along dimension 2, must number %lld", name,
                   array_phrase(a).text, channels)
               ? a
               : array_failed();
}

static af_ycc_std arg_standard(Call *call, af_ycc_std standard) {
    CHECK(call, standard == AF_YCC_601 || standard == AF_YCC_709 || standard == AF_YCC_2020,
          AF_ERR_ARG, "standard is %d; it must be 601, 709 or 2020", standard);
    return standard;
}

af_err af_rgb2gray(af_array *out, af_array in, float rPercent, float gPercent, float bPercent) {
    Call call = call_begin(__func__);
    Array *a = arg_channels(&call, in, "in", 3);
    return call_return(&call, out, rgb_to_grey(&call, a, rPercent, gPercent, bPercent));
}

af_err af_gray2rgb(af_array *out, af_array in, float rFactor, float gFactor, float bFactor) {
    Call call = call_begin(__func__);
    Array *a = arg_channels(&call, in, "in", 1);
    return call_return(&call, out, grey_to_rgb(&call, a, rFactor, gFactor, bFactor));
}

af_err af_rgb2hsv(af_array *out, af_array in) {
    Call call = call_begin(__func__);
    return call_return(&call, out, rgb_to_hsv(&call, arg_channels(&call, in, "in", 3)));
}

af_err af_hsv2rgb(af_array *out, af_array in) {
    Call call = call_begin(__func__);
    return call_return(&call, out, hsv_to_rgb(&call, arg_channels(&call, in, "in", 3)));
}

af_err af_rgb2ycbcr(af_array *out, af_array in, af_ycc_std standard) {
    Call call = call_begin(__func__);
    Array *a = arg_channels(&call, in, "in", 3);
    return call_return(&call, out, rgb_to_ycbcr(&call, a, arg_standard(&call, standard)));
}

af_err af_ycbcr2rgb(af_array *out, af_array in, af_ycc_std standard) {
    Call call = call_begin(__func__);
    Array *a = arg_channels(&call, in, "in", 3);
    return call_return(&call, out, ycbcr_to_rgb(&call, a, arg_standard(&call, standard)));
}

af_err af_color_space(af_array *out, af_array image, af_cspace_t to, af_cspace_t from) {
    Call call = call_begin(__func__);
    CHECK(&call, (unsigned)to <= AF_YCbCr && (unsigned)from <= AF_YCbCr, AF_ERR_ARG,
          "to is %d and from is %d; both must be an af_cspace_t", to, from);
    if (to == from) return call_return(&call, out, arg_array(&call, image, "image"));
    Array *a = arg_channels(&call, image, "image", from == AF_GRAY ? 1 : 3);
    return call_return(&call, out, convert_colour_space(&call, a, to, from));
}
