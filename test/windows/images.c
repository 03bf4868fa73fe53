// Images, pixel by pixel.
#include "frames.h"

WINDOW_SUITE(window_images);

static Frame frame_of(af_array image, int width, int height, af_colormap map) {
    OK(af_draw_image(open_window(width, height), image, &(af_cell){-1, -1, NULL, map}));
    return take_frame();
}

static double white_of(af_dtype type) {
    if (is_floating_type(type) || type == b8) return 1;
    return exp2(8.0 * (double)size_of(type) - is_signed_type(type)) - 1;
}

Test(window_images, every_type_and_number_of_channels_at_its_own_size) {
    enum { ROWS = 7, COLUMNS = 11, PLANE = ROWS * COLUMNS };
    EACH_TYPE (type) {
        for (int channels = 1; channels <= 4 && !is_complex_type(type);
             channels += 1 + (channels == 1)) {
            const double white = white_of(type);
            Dims dims = DIMS(ROWS, COLUMNS, channels);
            Number *values =
                random_numbers(type, count_of(dims), 0, type == b8 ? 1 : 0.999 * white);
            Frame frame = frame_of(make(type, dims, values), COLUMNS, ROWS, AF_COLORMAP_DEFAULT);
            cr_assert(frame.width == COLUMNS && frame.height == ROWS);
            int worst = 0;
            for (int i = 0; i < PLANE; i++) {
                double alpha = channels == 4 ? (double)values[i + 3 * PLANE] / white : 1;
                uint32_t expected = 0;
                for (int c = 0; c < 3; c++) {
                    double level = (double)values[i + (channels > 1) * c * PLANE] / white;
                    expected = expected << 8 | (uint32_t)lround(255 * (level * alpha + 1 - alpha));
                }
                const int x = i / ROWS, y = i % ROWS;
                worst = (int)fmax(worst, colour_distance(pixel(frame, x, y), expected));
            }
            cr_expect_leq(worst, channels == 4 ? 2 : 0, "%s x%d", name_of(type), channels);
        }
    }
}

Test(window_images, values_past_black_and_white_stop_there) {
    af_array row = make(f32, DIMS(1, 5), NUMBERS(-3, 7, NAN, INFINITY, -INFINITY));
    Frame frame = frame_of(row, 5, 1, AF_COLORMAP_DEFAULT);
    cr_expect_arr_eq(frame.pixels, ((uint32_t[]){0, 0xFFFFFF, 0, 0xFFFFFF, 0}), 20);
}

Test(window_images, colour_maps_have_their_published_colours) {
    static const struct {
        af_colormap map;
        uint32_t colours[3];
    } maps[] = {{AF_COLORMAP_VIRIDIS, {0x440154, 0x21918C, 0xFDE725}},
                {AF_COLORMAP_PLASMA, {0x0D0887, 0xCC4778, 0xF0F921}},
                {AF_COLORMAP_MAGMA, {0x000004, 0xB73779, 0xFCFDBF}},
                {AF_COLORMAP_INFERNO, {0x000004, 0xBC3754, 0xFCFFA4}},
                {AF_COLORMAP_HEAT, {0x000000, 0xFF8100, 0xFFFFFF}}};
    af_array levels = make(u8, DIMS(1, 3), NUMBERS(0, 128, 255));
    for (int m = 0; m < LENGTH(maps); m++) {
        Frame frame = frame_of(levels, 3, 1, maps[m].map);
        for (int i = 0; i < 3; i++)
            cr_expect_leq(colour_distance(frame.pixels[i], maps[m].colours[i]), 2, "%d, %d", m, i);
    }
    FAILS(AF_ERR_ARG, af_draw_image(open_window(3, 1), levels, &(af_cell){.cmap = 11}),
          "af_colormap");
}

Test(window_images, an_enlarged_image_keeps_its_proportions_and_its_edges) {
    Frame frame =
        frame_of(make(u8, DIMS(2, 2), NUMBERS(0, 50, 100, 150)), 40, 20, AF_COLORMAP_DEFAULT);
    int wrong = 0;
    for (int y = 0; y < 20; y++) {
        for (int x = 0; x < 40; x++) {
            uint32_t level = x < 10 || x >= 30 ? 255 : 50 * (y >= 10) + 100 * (x >= 20);
            wrong += pixel(frame, x, y) != level * 0x010101;
        }
    }
    cr_expect_eq(wrong, 0);
}

// Sampling without averaging would give stripes of black and white.
Test(window_images, a_reduced_image_is_averaged) {
    af_array checks = make(u8, DIMS(2, 2), NUMBERS(0, 200, 200, 0));
    for (unsigned channels = 1; channels <= 3; channels += 2) {
        Frame frame =
            frame_of(CALL(af_tile, checks, 45, 45, channels, 1), 20, 20, AF_COLORMAP_DEFAULT);
        int wrong = 0;
        for (int i = 0; i < 400; i++) wrong += colour_distance(frame.pixels[i], 0x646464) > 1;
        cr_expect_eq(wrong, 0);
    }
    // Wider than Cairo's surfaces can be.
    Frame strip = frame_of(filled(u8, DIMS(1, 100000), 9), 20, 3, AF_COLORMAP_DEFAULT);
    cr_expect(pixel(strip, 10, 1) == 0x090909 && pixel(strip, 10, 0) == 0xFFFFFF);
    // Floats would round these sums up, past white.
    af_array row = filled(u8, DIMS(1, 200000), 255), column = filled(u8, DIMS(200000, 1), 255);
    cr_expect_eq(pixel(frame_of(row, 1, 1, AF_COLORMAP_DEFAULT), 0, 0), 0xFFFFFF);
    cr_expect_eq(pixel(frame_of(column, 1, 1, AF_COLORMAP_DEFAULT), 0, 0), 0xFFFFFF);
}

Test(window_images, cells_wait_for_show_and_keep_their_contents) {
    af_window window = open_window(90, 40);
    OK(af_grid(window, 2, 3));
    OK(af_draw_image(window, filled(u8, DIMS(2, 3), 10), CELL(0, 2)));
    OK(af_draw_image(window, filled(u8, DIMS(2, 3), 20), CELL(1, 0)));
    cr_expect_eq(frames_waiting(), 0);
    OK(af_show(window));
    Frame frame = take_frame();
    cr_expect(pixel(frame, 75, 10) == 0x0A0A0A && pixel(frame, 15, 30) == 0x141414);
    cr_expect_eq(pixel(frame, 45, 10), 0xFFFFFF);

    OK(af_grid(window, 2, 3));
    OK(af_draw_image(window, filled(u8, DIMS(2, 3), 30), CELL(1, 0)));
    OK(af_show(window));
    frame = take_frame();
    cr_expect(pixel(frame, 75, 10) == 0x0A0A0A && pixel(frame, 15, 30) == 0x1E1E1E);
    FAILS(AF_ERR_ARG, af_draw_image(window, filled(u8, DIMS(1), 0), CELL(2, 0)), "grid of 2x3");
    FAILS(AF_ERR_SIZE, af_draw_image(window, filled(u8, DIMS(2, 2, 2), 0), WHOLE), "1, 3 or 4");
}
