// Colour spaces.
#include "ops/image/colour.h"

#include "backend/kernels/image/colour.kernel.h"
#include "ops/core/orientation.h"
#include "ops/core/rearrange.h"
#include "ops/image/pixels.h"

static Array *channel(Call *call, Array *a, dim_t which) {
    a = array_elements(a) ? slice(call, a, 2, which, 1, 1) : a;
    return cast(call, a, real_result_type(a->type));
}

static Array *merge(Call *call, Array *first, Array *second, Array *third) {
    return array_elements(first) ? join(call, 2, (Array *const[]){first, second, third}, 3) : first;
}

Array *rgb_to_grey(Call *call, Array *a, double red, double green, double blue) {
    Array *r = channel(call, a, 0), *g = channel(call, a, 1), *b = channel(call, a, 2);
    return add(call, add(call, scale(call, r, red), scale(call, g, green)), scale(call, b, blue));
}

Array *grey_to_rgb(Call *call, Array *a, double red, double green, double blue) {
    if (red == 1 && green == 1 && blue == 1) return tile(call, a, shape_of(1, 1, 3, 1));
    a = channel(call, a, 0);
    return merge(call, scale(call, a, red), scale(call, a, green), scale(call, a, blue));
}

static Array *convert(Call *call, Array *a, ColourParameters parameters) {
    if (has_short_columns(a)) {
        Shape column = shape_of(shape_below(a->dims, 2), 1, a->dims.n[2], a->dims.n[3]);
        return reshape(call, convert(call, reshape(call, a, column), parameters), a->dims);
    }
    a = with_unit_stride(call, cast(call, a, real_result_type(a->type)));
    parameters.in = frame_of(a);
    Array *out = array_allocate(call, a->type, a->dims);
    if (!array_elements(out)) return out;
    LAUNCH(call, launch_of(&kernel_colour, a->type, shape_with(a->dims, 2, 1), 4), parameters, out,
           a);
    return out;
}

Array *rgb_to_hsv(Call *call, Array *a) {
    return convert(call, a, (ColourParameters){.conversion = COLOUR_TO_HSV});
}

Array *hsv_to_rgb(Call *call, Array *a) {
    return convert(call, a, (ColourParameters){.conversion = COLOUR_FROM_HSV});
}

// Each primary's share of the luma.
typedef struct {
    double red, green, blue;
} Luma;

static Luma luma_of(af_ycc_std standard) {
    if (standard == AF_YCC_709) return (Luma){0.2126, 0.7152, 0.0722};
    if (standard == AF_YCC_2020) return (Luma){0.2627, 0.678, 0.0593};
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

Array *rgb_to_ycbcr(Call *call, Array *a, af_ycc_std standard) {
    Luma k = luma_of(standard);
    double blue = CHROMA_REACH / (1 - k.blue), red = CHROMA_REACH / (1 - k.red), all = LUMA_RANGE;
    const double weights[3][3] = {{all * k.red, all * k.green, all * k.blue},
                                  {-blue * k.red, -blue * k.green, CHROMA_REACH},
                                  {CHROMA_REACH, -red * k.green, -red * k.blue}};
    return weighted(call, a, weights, true);
}

Array *ycbcr_to_rgb(Call *call, Array *a, af_ycc_std standard) {
    Luma k = luma_of(standard);
    double blue = (1 - k.blue) / CHROMA_REACH, red = (1 - k.red) / CHROMA_REACH;
    double luma = 1.0 / LUMA_RANGE;
    const double weights[3][3] = {
        {luma, 0, red}, {luma, -blue * k.blue / k.green, -red * k.red / k.green}, {luma, blue, 0}};
    return weighted(call, a, weights, false);
}

Array *convert_colour_space(Call *call, Array *a, af_cspace_t to, af_cspace_t from) {
    Luma display = luma_of(AF_YCC_709);
    if (from == AF_GRAY) a = grey_to_rgb(call, a, 1, 1, 1);
    if (from == AF_HSV) a = hsv_to_rgb(call, a);
    if (from == AF_YCbCr) a = ycbcr_to_rgb(call, a, AF_YCC_601);
    if (to == AF_GRAY) a = rgb_to_grey(call, a, display.red, display.green, display.blue);
    if (to == AF_HSV) a = rgb_to_hsv(call, a);
    if (to == AF_YCbCr) a = rgb_to_ycbcr(call, a, AF_YCC_601);
    return a;
}
