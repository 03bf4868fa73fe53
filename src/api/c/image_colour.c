// Colour spaces. The channels lie along dimension 2.
#include "api/c/image_arguments.h"
#include "backend/kernels/image/colour.kernel.h"
#include "ops/core/rearrange.h"
#include "ops/image/strips.h"

typedef struct {
    Array *first, *second, *third;
} Channels;

static Array *arg_channels(Call *call, af_array handle, const char *name, dim_t channels) {
    Array *a = arg_typed(call, handle, name, KIND_REAL);
    return REQUIRE(call, a->dims.n[2] == channels || !array_elements(a), AF_ERR_ARG,
                   "%s is %s; its channels, along dimension 2, must number %lld", name,
                   array_phrase(a).text, channels)
               ? a
               : array_failed();
}

static Array *channel(Call *call, Array *a, dim_t which) {
    a = array_elements(a) ? slice(call, a, 2, which, 1, 1) : a;
    return cast(call, a, real_result_type(a->type));
}

static Channels split(Call *call, Array *a) {
    return (Channels){channel(call, a, 0), channel(call, a, 1), channel(call, a, 2)};
}

static Array *merge(Call *call, Array *first, Array *second, Array *third) {
    return array_elements(first) ? join(call, 2, (Array *const[]){first, second, third}, 3) : first;
}

static Array *mix(Call *call, Channels in, double first, double second, double third) {
    return add(call, add(call, scale(call, in.first, first), scale(call, in.second, second)),
               scale(call, in.third, third));
}

static Array *grey_to_rgb(Call *call, Array *a, double red, double green, double blue) {
    if (red == 1 && green == 1 && blue == 1) return tile(call, a, shape_of(1, 1, 3, 1));
    a = channel(call, a, 0);
    return merge(call, scale(call, a, red), scale(call, a, green), scale(call, a, blue));
}

static Array *convert(Call *call, Array *a, ColourParameters parameters) {
    a = with_unit_stride(call, cast(call, a, real_result_type(a->type)));
    parameters.in = frame_of(a);
    Array *out = array_allocate(call, a->type, a->dims);
    if (!array_elements(out)) return out;
    LAUNCH(call, launch_strips(&kernel_colour, a->type, shape_with(a->dims, 2, 1), LONG_STRIP, 4),
           parameters, out, a);
    return out;
}

static Array *rgb_to_hsv(Call *call, Array *a) {
    return convert(call, a, (ColourParameters){.conversion = COLOUR_TO_HSV});
}

static Array *hsv_to_rgb(Call *call, Array *a) {
    return convert(call, a, (ColourParameters){.conversion = COLOUR_FROM_HSV});
}

// Each primary's share of the luma.
typedef struct {
    double red, green, blue;
} Luma;

static Luma arg_standard(Call *call, af_ycc_std standard) {
    if (standard == AF_YCC_709) return (Luma){0.2126, 0.7152, 0.0722};
    if (standard == AF_YCC_2020) return (Luma){0.2627, 0.678, 0.0593};
    CHECK(call, standard == AF_YCC_601, AF_ERR_ARG, "standard is %d; it must be 601, 709 or 2020",
          standard);
    return (Luma){0.299, 0.587, 0.114};
}

enum { BLACK = 16, LUMA_RANGE = 219, NEUTRAL = 128, CHROMA_REACH = 112 };

// YCbCr's offsets are added last on the way there, and taken off first on the way back.
static Array *weighted(Call *call, Array *a, const double weights[3][3], bool to_ycbcr) {
    af_dtype type = real_result_type(a->type);
    ColourParameters parameters = {.conversion = COLOUR_AFFINE};
    for (int i = 0; i < 3; i++) {
        double offset = i ? NEUTRAL : BLACK;
        if (to_ycbcr) parameters.after[i] = parameter_of(type, offset);
        else parameters.before[i] = parameter_of(type, -offset);
        for (int j = 0; j < 3; j++) parameters.weights[i][j] = parameter_of(type, weights[i][j]);
    }
    return convert(call, a, parameters);
}

static Array *rgb_to_ycbcr(Call *call, Array *a, Luma k) {
    double blue = CHROMA_REACH / (1 - k.blue), red = CHROMA_REACH / (1 - k.red), all = LUMA_RANGE;
    const double weights[3][3] = {{all * k.red, all * k.green, all * k.blue},
                                  {-blue * k.red, -blue * k.green, CHROMA_REACH},
                                  {CHROMA_REACH, -red * k.green, -red * k.blue}};
    return weighted(call, a, weights, true);
}

static Array *ycbcr_to_rgb(Call *call, Array *a, Luma k) {
    double blue = (1 - k.blue) / CHROMA_REACH, red = (1 - k.red) / CHROMA_REACH;
    double luma = 1.0 / LUMA_RANGE;
    const double weights[3][3] = {
        {luma, 0, red}, {luma, -blue * k.blue / k.green, -red * k.red / k.green}, {luma, blue, 0}};
    return weighted(call, a, weights, false);
}

af_err af_rgb2gray(af_array *out, af_array in, float rPercent, float gPercent, float bPercent) {
    Call call = call_begin(__func__);
    Channels channels = split(&call, arg_channels(&call, in, "in", 3));
    return call_return(&call, out, mix(&call, channels, rPercent, gPercent, bPercent));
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

// Every conversion goes by way of RGB.
af_err af_color_space(af_array *out, af_array image, af_cspace_t to, af_cspace_t from) {
    Call call = call_begin(__func__);
    CHECK(&call, (unsigned)to <= AF_YCbCr && (unsigned)from <= AF_YCbCr, AF_ERR_ARG,
          "to is %d and from is %d; both must be an af_cspace_t", to, from);
    if (to == from) return call_return(&call, out, arg_array(&call, image, "image"));
    Array *a = arg_channels(&call, image, "image", from == AF_GRAY ? 1 : 3);
    Luma television = arg_standard(&call, AF_YCC_601), display = arg_standard(&call, AF_YCC_709);
    if (from == AF_GRAY) a = grey_to_rgb(&call, a, 1, 1, 1);
    if (from == AF_HSV) a = hsv_to_rgb(&call, a);
    if (from == AF_YCbCr) a = ycbcr_to_rgb(&call, a, television);
    if (to == AF_GRAY) a = mix(&call, split(&call, a), display.red, display.green, display.blue);
    if (to == AF_HSV) a = rgb_to_hsv(&call, a);
    if (to == AF_YCbCr) a = rgb_to_ycbcr(&call, a, television);
    return call_return(&call, out, a);
}
