// Filters on an image of a few long rows. Each must give the transpose of what it gives for long
// columns, which other tests compare with plain loops.
#include "support/images.h"

SUITE(orientation);

static af_array turned(af_array a) { return CALL(af_transpose, a, false); }

static void expect_turned(af_array wide, af_array tall, double tolerance, int line) {
    af_array expected = turned(tall);
    expect_array(wide, type_of(expected), dims_of(expected), values_of(expected), tolerance,
                 "the result for rows", line);
}

#define EXPECT_TURNED(wide, tall, tolerance) expect_turned(wide, tall, tolerance, __LINE__)

Test(orientation, windows_turn_with_the_image) {
    for (dim_t rows = 1; rows <= 3; rows += 2) {
        af_array wide = random_array(f32, DIMS(rows, 70, 2), 0, 9), tall = turned(wide);
        af_array mask = make(f32, DIMS(2, 3), NUMBERS(1, 0, 1, 1, 0, 1));
        EXPECT_TURNED(CALL(af_dilate, wide, mask), CALL(af_dilate, tall, turned(mask)), 0);
        EXPECT_TURNED(CALL(af_minfilt, wide, 2, 7, AF_PAD_ZERO),
                      CALL(af_minfilt, tall, 7, 2, AF_PAD_ZERO), 0);
        EXPECT_TURNED(CALL(af_medfilt2, wide, 2, 7, AF_PAD_SYM),
                      CALL(af_medfilt2, tall, 7, 2, AF_PAD_SYM), 0);
        EXPECT_TURNED(CALL(af_match_template, wide, mask, AF_SAD),
                      CALL(af_match_template, tall, turned(mask), AF_SAD), 0);
        af_array dx[2], dy[2];
        OK(af_sobel_operator(dx, dy, wide, 3) || af_sobel_operator(dx + 1, dy + 1, tall, 3));
        EXPECT_TURNED(keep(dx[0]), keep(dy[1]), 0);
        EXPECT_TURNED(keep(dy[0]), keep(dx[1]), 0);
    }
}

// 20 columns are too few to be turned.
Test(orientation, the_filters_without_a_window_favour_neither_direction) {
    for (dim_t columns = 20; columns <= 70; columns += 50) {
        af_array wide = random_array(f32, DIMS(3, columns), 0, 9), tall = turned(wide);
        EXPECT_TURNED(CALL(af_bilateral, wide, 2, 3, false), CALL(af_bilateral, tall, 2, 3, false),
                      1e-5);
        EXPECT_TURNED(CALL(af_mean_shift, wide, 2, 3, 2, false),
                      CALL(af_mean_shift, tall, 2, 3, 2, false), 1e-5);
        for (af_diffusion_eq kind = AF_DIFFUSION_GRAD; kind <= AF_DIFFUSION_MCDE; kind++) {
            EXPECT_TURNED(CALL(af_anisotropic_diffusion, wide, 0.1F, 2, 2, 0, kind),
                          CALL(af_anisotropic_diffusion, tall, 0.1F, 2, 2, 0, kind), 1e-5);
        }
    }
}

Test(orientation, a_wide_median_is_the_transpose_of_a_tall_one) {
    af_array image = random_array(f32, DIMS(40, 300), 0, 9);
    EXPECT_TURNED(CALL(af_medfilt2, image, 2, 150, AF_PAD_ZERO),
                  CALL(af_medfilt2, turned(image), 150, 2, AF_PAD_ZERO), 0);
}

Test(orientation, separable_filters_change_places) {
    af_array wide = random_array(f32, DIMS(3, 70), 0, 9);
    af_array down = VECTOR(f32, 1, 2), across = VECTOR(f32, 3, 4, 5, 6);
    EXPECT_TURNED(CALL(af_convolve2_sep, down, across, wide, AF_CONV_EXPAND),
                  CALL(af_convolve2_sep, across, down, turned(wide), AF_CONV_EXPAND), 0);
}

Test(orientation, resizing_padding_and_colours_turn_with_the_image) {
    for (dim_t rows = 1; rows <= 3; rows += 2) {
        af_array wide = random_array(f32, DIMS(rows, 70, 3), 0, 1), tall = turned(wide);
        EXPECT_TURNED(CALL(af_resize, wide, 5, 90, AF_INTERP_BILINEAR),
                      CALL(af_resize, tall, 90, 5, AF_INTERP_BILINEAR), 1e-6);
        EXPECT_TURNED(CALL(af_rgb2hsv, wide), CALL(af_rgb2hsv, tall), 1e-6);
        EXPECT_TURNED(CALL(af_translate, wide, 1, -3, 4, 80, AF_INTERP_NEAREST),
                      CALL(af_translate, tall, -3, 1, 80, 4, AF_INTERP_NEAREST), 0);
        EXPECT_TURNED(CALL(af_scale, wide, 2, 1.25F, 5, 80, AF_INTERP_BILINEAR),
                      CALL(af_scale, tall, 1.25F, 2, 80, 5, AF_INTERP_BILINEAR), 1e-6);
        EXPECT_TURNED(CALL(af_pad, wide, 2, (dim_t[]){1, 4}, 2, (dim_t[]){2, 0}, AF_PAD_SYM),
                      CALL(af_pad, tall, 2, (dim_t[]){4, 1}, 2, (dim_t[]){0, 2}, AF_PAD_SYM), 0);
    }
}
