// Sliding windows, and the network convolution with its gradients, against plain loops.
#include "support/forms.h"

SUITE(layer);

typedef struct {
    Dims signal, filter;
    dim_t strides[2], paddings[2], dilations[2];
} Setting;

static Dims result_dims(const Setting *s) {
    Dims dims = DIMS(1, 1, s->filter.n[3], s->signal.n[3]);
    for (int d = 0; d < 2; d++) {
        dim_t span = (s->filter.n[d] - 1) * s->dilations[d] + 1;
        dims.n[d] = (s->signal.n[d] + 2 * s->paddings[d] - span) / s->strides[d] + 1;
    }
    return dims;
}

// Where a window's tap lies in an image; -1 in the padding.
static dim_t pixel_of(const Setting *s, Dims window, Dims tap) {
    dim_t at[2];
    for (int d = 0; d < 2; d++) {
        at[d] = window.n[d] * s->strides[d] + tap.n[d] * s->dilations[d] - s->paddings[d];
        if (at[d] < 0 || at[d] >= s->signal.n[d]) return -1;
    }
    return at[0] + at[1] * s->signal.n[0];
}

static Number *zeros(Dims dims) { return scratch(count_of(dims) * sizeof(Number)); }

// Each product in the layer's sums also gives one term of each gradient.
static void check_layer(af_dtype type, const Setting *s) {
    Dims dims = result_dims(s), bias = DIMS(1, 1, dims.n[2]);
    af_array signal = random_array(type, s->signal, -1, 1),
             filter = random_array(type, s->filter, -1, 1);
    af_array gradient = random_array(type, dims, -1, 1);
    Number *x = values_of(signal), *f = values_of(filter), *g = values_of(gradient);
    Number *y = zeros(dims), *dx = zeros(s->signal), *df = zeros(s->filter), *db = zeros(bias);
    dim_t terms = count_of(s->filter) / dims.n[2], plane = s->signal.n[0] * s->signal.n[1];
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        db[at.n[2]] += g[i];
        for (dim_t k = at.n[2] * terms; k < (at.n[2] + 1) * terms; k++) {
            Dims tap = coordinates_of(s->filter, k);
            for (int d = 0; d < 2; d++) tap.n[d] = s->filter.n[d] - 1 - tap.n[d];
            dim_t pixel = pixel_of(s, at, tap);
            if (pixel < 0) continue;
            pixel += plane * (tap.n[2] + s->signal.n[2] * at.n[3]);
            y[i] += x[pixel] * f[k];
            dx[pixel] += g[i] * f[k];
            df[k] += g[i] * x[pixel];
        }
    }
    double tolerance = (type == f16 ? 2 : 500) * epsilon_of(type);
#define GEOMETRY 2, s->strides, 2, s->paddings, 2, s->dilations
#define GRADIENT(kind)                                                                             \
    CALL(af_convolve2_gradient_nn, gradient, signal, filter, result, GEOMETRY, kind)
    af_array result = CALL(af_convolve2_nn, signal, filter, GEOMETRY);
    EXPECT_ARRAY(result, type, dims, y, tolerance);
    EXPECT_ARRAY(GRADIENT(AF_CONV_GRADIENT_DATA), type, s->signal, dx, tolerance);
    EXPECT_ARRAY(GRADIENT(AF_CONV_GRADIENT_FILTER), type, s->filter, df, tolerance);
    EXPECT_ARRAY(GRADIENT(AF_CONV_GRADIENT_BIAS), type, bias, db, tolerance);
}

Test(layer, result_and_gradients) {
    static const Setting settings[] = {
        {DIMS(9, 8, 3, 2), DIMS(3, 3, 3, 5), {1, 1}, {1, 1}, {1, 1}},
        {DIMS(11, 9, 2, 3), DIMS(3, 2, 2, 4), {2, 3}, {0, 2}, {1, 1}},
        {DIMS(14, 13, 2), DIMS(4, 3, 2, 2), {4, 1}, {3, 0}, {2, 3}},
        {DIMS(13, 12, 1, 2), DIMS(5, 2, 1, 1), {3, 5}, {1, 1}, {2, 1}},
        {DIMS(5, 4, 2), DIMS(1, 2, 2, 9), {1, 1}, {3, 4}, {1, 2}}, // windows wholly in the padding
        {DIMS(20, 3, 2, 2), DIMS(20, 3, 2, 3), {1, 1}, {0, 0}, {1, 1}}, // one window
        {DIMS(6, 5, 3, 2), DIMS(1, 1, 3, 4), {1, 1}, {0, 0}, {1, 1}},   // no unwrapping
        {DIMS(40, 61, 2), DIMS(3, 3, 2, 2), {1, 1}, {1, 1}, {1, 1}},    // several bands
        {DIMS(7, 5, 23), DIMS(3, 3, 23, 38), {1, 1}, {1, 1}, {1, 1}},   // several panels of terms
        {DIMS(530, 4), DIMS(5, 2), {3, 1}, {2, 0}, {2, 1}},             // several runs of pixels
    };
    int count = LENGTH(settings) - (at_full_size() ? 0 : 3);
    EACH_TESTED_TYPE (type, f32, f16) {
        if (!is_floating_type(type) || is_complex_type(type)) continue;
        for (int s = 0; s < count; s++) check_layer(type, &settings[s]);
    }
}

// The last strip lies wholly in the padding.
Test(layer, a_large_image_goes_in_strips) {
    if (!at_full_size()) cr_skip_test("only at full size");
    dim_t depth = active_backend() == AF_BACKEND_CPU ? 2 : 8;
    check_layer(f64,
                &(Setting){DIMS(150, 40, depth), DIMS(24, 24, depth), {2, 1}, {3, 48}, {1, 1}});
}

// With so many taps, each image is unwrapped alone. Images of ones and twos keep the sums simple.
Test(layer, large_batches_go_in_groups) {
    if (!at_full_size()) cr_skip_test("only at full size");
    const dim_t strides[] = {2, 2}, paddings[] = {0, 0}, dilations[] = {1, 1};
    af_array scales = make(f32, DIMS(1, 1, 1, 2), NUMBERS(1, 2));
    af_array signal = CALL(af_mul, filled(f32, DIMS(158, 158), 1), scales, true);
    af_array gradient = CALL(af_mul, filled(f32, DIMS(40, 40), 1), scales, true);
    af_array filter = filled(f32, DIMS(80, 80), 1);
    const struct {
        af_conv_gradient_type kind;
        double total;
    } cases[] = {{AF_CONV_GRADIENT_FILTER, 5}, {AF_CONV_GRADIENT_DATA, 3}};
    for (int c = 0; c < LENGTH(cases); c++) {
        double total, imag;
        OK(af_sum_all(&total, &imag,
                      CALL(af_convolve2_gradient_nn, gradient, signal, filter, gradient, 2, strides,
                           2, paddings, 2, dilations, cases[c].kind)));
        cr_expect_eq(total, cases[c].total * 1600 * 6400);
    }
    Number *y =
        values_of(CALL(af_convolve2_nn, signal, filter, 2, strides, 2, paddings, 2, dilations));
    cr_expect(y[0] == 6400 && y[3199] == 12800);
}

static void check_windows(af_dtype type, const Setting *s, bool is_column) {
    Dims counts = result_dims(s), dims = s->signal;
    counts.n[3] = 1;
    dims.n[!is_column] = count_of(s->filter);
    dims.n[is_column] = count_of(counts);
    af_array images = random_array(type, s->signal, 0, 100);
    Number *x = values_of(images), *windows = zeros(dims), *sums = zeros(s->signal);
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        dim_t pixel = pixel_of(s, coordinates_of(counts, at.n[is_column]),
                               coordinates_of(s->filter, at.n[!is_column]));
        if (pixel < 0) continue;
        pixel += position_of(s->signal, DIMS(0, 0, at.n[2], at.n[3]));
        sums[pixel] += windows[i] = x[pixel];
    }
    for (dim_t i = 0; i < count_of(s->signal); i++) sums[i] = rounded(type, sums[i]);
#define WINDOWS                                                                                    \
    s->filter.n[0], s->filter.n[1], s->strides[0], s->strides[1], s->paddings[0], s->paddings[1],  \
        is_column
    af_array unwrapped = CALL(af_unwrap, images, WINDOWS);
    EXPECT_ARRAY(unwrapped, type, dims, windows, 0);
    EXPECT_ARRAY(CALL(af_wrap, unwrapped, s->signal.n[0], s->signal.n[1], WINDOWS), type, s->signal,
                 sums, 4 * epsilon_of(type));
    af_array target = images;
    OK(af_wrap_v2(&target, unwrapped, s->signal.n[0], s->signal.n[1], WINDOWS));
    cr_expect_eq(target, images);
    EXPECT_ARRAY(images, type, s->signal, sums, 4 * epsilon_of(type));
}

Test(layer, wrap_adds_what_unwrap_copies) {
    static const Setting settings[] = {
        {DIMS(7, 6, 2, 2), DIMS(3, 2), {1, 1}, {2, 1}, {1, 1}},
        {DIMS(11, 9), DIMS(2, 4), {3, 2}, {0, 1}, {1, 1}},
    };
    EACH_TESTED_TYPE (type, f32, c32, u8) {
        for (int i = 0; i < 2 * LENGTH(settings); i++) check_windows(type, &settings[i / 2], i % 2);
    }
}

static const dim_t ones[] = {1, 1}, twos[] = {2, 2};

Test(layer, explains_bad_arguments) {
    af_array out = NULL, x = filled(f32, DIMS(4, 4, 2), 1), f = filled(f32, DIMS(3, 3, 2), 1);
    const dim_t none[] = {0, 0}, huge[] = {INT64_MAX, 1}, vast[] = {1LL << 50, 1LL << 50};
#define FORWARD(filter, strides, paddings, dilations)                                              \
    af_convolve2_nn(&out, x, filter, 2, strides, 2, paddings, 2, dilations)
    FAILS(AF_ERR_SIZE, FORWARD(filled(f32, DIMS(3, 3), 1), ones, none, ones), "same channels");
    FAILS(AF_ERR_ARG, FORWARD(f, none, none, ones), "stride along dimension 0 is 0");
    FAILS(AF_ERR_ARG, FORWARD(f, ones, NULL, ones), "paddings is null");
    FAILS(AF_ERR_ARG, FORWARD(f, ones, huge, ones), "out of range");
    FAILS(AF_ERR_SIZE, FORWARD(f, ones, vast, ones), "too large");
    FAILS(AF_ERR_SIZE, FORWARD(f, ones, none, twos), "does not fit");
    FAILS(AF_ERR_SIZE, af_convolve2_gradient_nn(&out, x, x, f, x, 2, ones, 2, none, 2, ones, 1),
          "gives 2x2");
    FAILS(AF_ERR_ARG, af_unwrap(&out, x, 5, 2, 1, 1, 0, 0, true), "does not fit");
    FAILS(AF_ERR_ARG, af_unwrap(&out, x, 2, 2, 1, 1, 2, 0, true), "less than the window");
    FAILS(AF_ERR_SIZE, af_unwrap(&out, x, 1LL << 50, 2, 1, 1, (1LL << 50) - 1, 0, true),
          "too many");
    FAILS(AF_ERR_SIZE, af_wrap(&out, x, 4, 4, 2, 2, 1, 1, 0, 0, true), "3x3 windows");
    FAILS(AF_ERR_ARG, af_wrap(&out, x, 4, 4, 2, 2, 0, 1, 0, 0, true), "stride");
    cr_expect_null(out);
}

FORM(convolve2_nn, af_convolve2_nn(out, in[0], in[1], 2, ones, 2, ones, 2, ones))
FORM(data_gradient, af_convolve2_gradient_nn(out, in[0], in[1], in[2], in[3], 2, twos, 2, ones, 2,
                                             ones, AF_CONV_GRADIENT_DATA))
FORM(filter_gradient, af_convolve2_gradient_nn(out, in[0], in[1], in[2], in[3], 2, twos, 2, ones, 2,
                                               ones, AF_CONV_GRADIENT_FILTER))
FORM(unwrap, af_unwrap(out, in[0], 3, 2, 1, 2, 1, 0, true))
FORM(wrap, af_wrap(out, in[0], 4, 3, 2, 2, 1, 1, 0, 0, false))

Test(layer, takes_every_form) {
#define BACKWARD                                                                                   \
    { SOME(f32, 3, 2, 3, 2), SOME(f32, 5, 4, 2, 2), SOME(f32, 3, 3, 2, 3), SOME(f32, 3, 2, 3, 2) }
    const FormCase cases[] = {
        {FORM_OF(convolve2_nn), {SOME(f32, 5, 4, 2, 2), SOME(f32, 3, 3, 2, 3)}},
        {FORM_OF(data_gradient), BACKWARD},
        {FORM_OF(filter_gradient), BACKWARD},
        {FORM_OF(unwrap), {SOME(f32, 5, 4, 2)}},
        {FORM_OF(wrap), {SOME(f32, 6, 4, 2)}},
    };
    check_forms(cases, LENGTH(cases));
}
