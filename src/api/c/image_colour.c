// Colour spaces. The channels lie along dimension 2.
#include "api/c/image_arguments.h"
#include "ops/image/strips.h"
#include "ops/rearrange.h"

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

static Array *plus(Call *call, Array *a, double value) {
    return add(call, a, number(call, a, value));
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

// a / b, or 0 where b is.
static Array *ratio(Call *call, Array *a, Array *b) {
    return choose(call, b, divide(call, a, b), number(call, a, 0));
}

// The greatest or least channel. Each use makes its own, because one that is shared would be
// stored.
static Array *extreme(Call *call, Operation op, Channels in) {
    return binary(call, op, binary(call, op, in.first, in.second), in.third);
}

static Array *rgb_to_hsv(Call *call, Array *a) {
    Channels in = split(call, a);
    Array *r = in.first, *g = in.second, *b = in.third, *value = extreme(call, OP_GREATER, in);
    Array *chroma = subtract(call, value, extreme(call, OP_LESSER, in));
    Array *is_blue = binary(call, OP_EQUAL, value, b), *is_green = binary(call, OP_EQUAL, value, g);
    Array *offset = choose(call, is_blue, subtract(call, r, g),
                           choose(call, is_green, subtract(call, b, r), subtract(call, g, b)));
    Array *red_sixth =
        choose(call, binary(call, OP_LESS, g, b), number(call, r, 6), number(call, r, 0));
    Array *sixth = choose(call, is_blue, number(call, r, 4),
                          choose(call, is_green, number(call, r, 2), red_sixth));
    Array *hue =
        ratio(call, add(call, offset, multiply(call, sixth, chroma)), scale(call, chroma, 6));

    in = split(call, a);
    value = extreme(call, OP_GREATER, in);
    Array *saturation = ratio(call, subtract(call, value, extreme(call, OP_LESSER, in)), value);
    return merge(call, hue, saturation, extreme(call, OP_GREATER, split(call, a)));
}

// A channel is full within one sixth of the hue circle from its own hue, and gone from two sixths.
static Array *hsv_channel(Call *call, Array *a, double own_hue) {
    Channels in = split(call, a);
    Array *turn = plus(call, in.first, -own_hue);
    Array *sixths =
        scale(call, magnitude(call, subtract(call, turn, unary(call, OP_ROUND, turn))), 6);
    Array *loss = binary(call, OP_GREATER, plus(call, sixths, -1), number(call, turn, 0));
    loss = multiply(call, binary(call, OP_LESSER, loss, number(call, turn, 1)), in.second);
    return subtract(call, in.third, multiply(call, in.third, loss));
}

static Array *hsv_to_rgb(Call *call, Array *a) {
    return merge(call, hsv_channel(call, a, 0), hsv_channel(call, a, 1.0 / 3),
                 hsv_channel(call, a, 2.0 / 3));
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

static Array *rgb_to_ycbcr(Call *call, Array *a, Luma k) {
    double blue = CHROMA_REACH / (1 - k.blue), red = CHROMA_REACH / (1 - k.red), all = LUMA_RANGE;
    Array *y = mix(call, split(call, a), all * k.red, all * k.green, all * k.blue);
    Array *cb = mix(call, split(call, a), -blue * k.red, -blue * k.green, CHROMA_REACH);
    Array *cr = mix(call, split(call, a), CHROMA_REACH, -red * k.green, -red * k.blue);
    return merge(call, plus(call, y, BLACK), plus(call, cb, NEUTRAL), plus(call, cr, NEUTRAL));
}

static Array *ycbcr_channel(Call *call, Array *a, double of_cb, double of_cr) {
    Channels in = split(call, a);
    in = (Channels){plus(call, in.first, -BLACK), plus(call, in.second, -NEUTRAL),
                    plus(call, in.third, -NEUTRAL)};
    return mix(call, in, 1.0 / LUMA_RANGE, of_cb, of_cr);
}

static Array *ycbcr_to_rgb(Call *call, Array *a, Luma k) {
    double blue = (1 - k.blue) / CHROMA_REACH, red = (1 - k.red) / CHROMA_REACH;
    return merge(call, ycbcr_channel(call, a, 0, red),
                 ycbcr_channel(call, a, -blue * k.blue / k.green, -red * k.red / k.green),
                 ycbcr_channel(call, a, blue, 0));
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
