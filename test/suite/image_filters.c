// Morphology and the window filters, against plain loops.
#include "support/images.h"

SUITE(image_filters);

static Number *morphed(Image image, Image mask, bool greatest) {
    Number *result = blank(image.dims);
    for (dim_t i = 0; i < count_of(image.dims); i++) {
        double best = NAN;
        for (dim_t k = 0; k < count_of(mask.dims); k++) {
            Dims at = coordinates_of(image.dims, i), tap = coordinates_of(mask.dims, k);
            for (int d = 0; d < 3; d++) at.n[d] += tap.n[d] - mask.dims.n[d] / 2;
            if (!(creall(mask.values[k]) > 0) || !is_inside(image, at.n[0], at.n[1]) ||
                at.n[2] < 0 || at.n[2] >= image.dims.n[2]) {
                continue;
            }
            best = (greatest ? fmax : fmin)(best, pixel(image, at, at.n[0], at.n[1]));
        }
        result[i] = best;
    }
    return result;
}

static Image box(Dims dims) {
    Number *ones = blank(dims);
    for (dim_t i = 0; i < count_of(dims); i++) ones[i] = 1;
    return image_of(f32, dims, ones);
}

// Lopsided, and with its centre set so that no window is empty.
static Image ragged(Dims dims) {
    Number *values = random_numbers(s32, count_of(dims), -2, 3);
    values[position_of(dims, DIMS(dims.n[0] / 2, dims.n[1] / 2, dims.n[2] / 2))] = 1;
    return image_of(s32, dims, values);
}

Test(image_filters, the_bytes_of_booleans_are_levels) {
    af_array image, medians;
    OK(af_create_array(&image, (char[]){9, 9, 9, 1, 1, 1}, 2, DIMS(3, 2).n, b8));
    EXPECT_VECTOR(CALL(af_histogram, keep(image), 2, 0, 10), u32, 3, 3);
    char bytes[6];
    medians = CALL(af_medfilt2, image, 3, 1, AF_PAD_SYM);
    OK(af_get_data_ptr(bytes, medians));
    cr_expect(type_of(medians) == b8 && bytes[0] == 9 && bytes[5] == 1);
    OK(af_get_data_ptr(bytes, CALL(af_resize, image, 1, 4, AF_INTERP_BILINEAR)));
    cr_expect_eq(bytes[1], 5);
}

Test(image_filters, morphology_follows_any_mask_in_every_real_type) {
    EACH_TESTED_TYPE (type, u8, f32) {
        if (is_complex_type(type)) continue;
        Image image = random_image(type, DIMS(tall(type), 3, 2)), mask = ragged(DIMS(4, 3));
        EXPECT_ARRAY(CALL(af_dilate, image.array, mask.array), type, image.dims,
                     morphed(image, mask, true), 0);
        EXPECT_ARRAY(CALL(af_erode, image.array, mask.array), type, image.dims,
                     morphed(image, mask, false), 0);
    }
}

Test(image_filters, rectangles_of_any_size_match_their_area) {
    Image image = random_image(f32, DIMS(80, 11));
    const Dims sizes[] = {DIMS(1, 1),  DIMS(3, 3),  DIMS(7, 7),  DIMS(8, 9),   DIMS(10, 1),
                          DIMS(1, 12), DIMS(65, 2), DIMS(70, 1), DIMS(200, 1), DIMS(2, 40)};
    for (int i = 0; i < LENGTH(sizes); i++) {
        Image mask = box(sizes[i]);
        Number *greatest = morphed(image, mask, true);
        EXPECT_ARRAY(CALL(af_dilate, image.array, mask.array), f32, image.dims, greatest, 0);
        EXPECT_ARRAY(CALL(af_maxfilt, image.array, sizes[i].n[0], sizes[i].n[1], AF_PAD_ZERO), f32,
                     image.dims, greatest, 0);
        EXPECT_ARRAY(CALL(af_minfilt, image.array, sizes[i].n[0], sizes[i].n[1], AF_PAD_SYM), f32,
                     image.dims, morphed(image, mask, false), 0);
    }
}

Test(image_filters, a_window_far_beyond_the_image_gives_its_extreme_and_skips_nan) {
    af_array image = make(f32, DIMS(2, 2), NUMBERS(-4, NAN, -3, -7));
    EXPECT_ARRAY(CALL(af_maxfilt, image, INT64_MAX, INT64_MAX, AF_PAD_ZERO), f32, DIMS(2, 2),
                 NUMBERS(-3, -3, -3, -3), 0);
}

Test(image_filters, extremes_take_a_column_as_they_take_a_row) {
    const Number *values = NUMBERS(3, 1, 4, 1, 5, 9, 2, 6, 5);
    for (int d = 0; d < 2; d++) {
        Dims dims = d ? DIMS(1, 9) : DIMS(9, 1);
        af_array line = make(f32, dims, values);
        EXPECT_ARRAY(CALL(af_maxfilt, line, 3, 3, AF_PAD_ZERO), f32, dims,
                     NUMBERS(3, 4, 4, 5, 9, 9, 9, 6, 6), 0);
        EXPECT_ARRAY(CALL(af_minfilt, line, dims.n[0], dims.n[1], AF_PAD_ZERO), f32, dims,
                     NUMBERS(1, 1, 1, 1, 1, 1, 1, 1, 2), 0);
    }
}

Test(image_filters, volumes_take_masks_of_three_dimensions) {
    Image volume = random_image(f32, DIMS(7, 6, 5, 2));
    Image masks[] = {ragged(DIMS(3, 2, 4)), box(DIMS(3, 4, 3))};
    for (int i = 0; i < LENGTH(masks); i++) {
        EXPECT_ARRAY(CALL(af_dilate3, volume.array, masks[i].array), f32, volume.dims,
                     morphed(volume, masks[i], true), 0);
        EXPECT_ARRAY(CALL(af_erode3, volume.array, masks[i].array), f32, volume.dims,
                     morphed(volume, masks[i], false), 0);
    }
}

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

static Number *medians(af_dtype type, Image image, dim_t rows, dim_t columns, af_border_type pad) {
    Number *result = blank(image.dims);
    dim_t count = rows * columns;
    double *window = scratch(sizeof *window * (size_t)count);
    for (dim_t i = 0; i < count_of(image.dims); i++) {
        Dims at = coordinates_of(image.dims, i);
        for (dim_t k = 0; k < count; k++) {
            window[k] = (pad == AF_PAD_SYM ? mirrored_pixel : pixel)(
                image, at, at.n[0] + k % rows - rows / 2, at.n[1] + k / rows - columns / 2);
        }
        qsort(window, (size_t)count, sizeof *window, by_value);
        result[i] = rounded(type, (window[count / 2] + window[(count - 1) / 2]) / 2);
    }
    return result;
}

static void expect_medians(af_dtype type, Image image, dim_t rows, dim_t columns,
                           af_border_type pad) {
    EXPECT_ARRAY(CALL(af_medfilt2, image.array, rows, columns, pad), type, image.dims,
                 medians(type, image, rows, columns, pad),
                 rows * columns % 2 ? 0 : epsilon_of(type));
}

Test(image_filters, medians_are_right_in_every_real_type) {
    EACH_TESTED_TYPE (type, u8, f32) {
        if (is_complex_type(type)) continue;
        Image image = random_image(type, DIMS(tall(type), 5));
        expect_medians(type, image, 3, 3, AF_PAD_ZERO);
        expect_medians(type, image, 3, 3, AF_PAD_SYM);
        expect_medians(type, image, 5, 5, AF_PAD_ZERO);
        expect_medians(type, image, 3, 5, AF_PAD_SYM);
        image = random_image(type, DIMS(tall(type) / 8 + 8, 2, 1, 2));
        expect_medians(type, image, 43, 3, AF_PAD_SYM);
        if (type != b8) expect_medians(type, image, 4, 2, AF_PAD_ZERO);
    }
}

Test(image_filters, medians_are_right_for_every_length_of_window) {
    Image image = random_image(f32, DIMS(40, 2));
    for (dim_t length = 1; length <= 131; length += at_full_size() ? 1 : 26) {
        EXPECT_ARRAY(CALL(af_medfilt1, image.array, length, AF_PAD_SYM), f32, image.dims,
                     medians(f32, image, length, 1, AF_PAD_SYM), 1e-6);
    }
}

Test(image_filters, medians_are_right_in_tall_windows) {
    dim_t rows = at_full_size() ? 5300 : 13;
    expect_medians(f32, random_image(f32, DIMS(rows, 2)), 130, 1, AF_PAD_ZERO);
    Image image = random_image(f32, DIMS(50, 3, 2));
    expect_medians(f32, image, 33, 4, AF_PAD_ZERO);
    expect_medians(f32, image, 131, 3, AF_PAD_SYM);
    expect_medians(u8, random_image(u8, DIMS(60, 2)), 401, 1, AF_PAD_SYM);
}

Test(image_filters, a_median_takes_nan_as_the_greatest) {
    Number *values = random_numbers(f32, 120, -9, 9);
    for (int i = 0; i < 120; i++) {
        if (creall(values[i]) > 2) values[i] = i % 3 == 0 ? INFINITY : i % 3 == 1 ? NAN : -NAN;
    }
    Image image = image_of(f32, DIMS(12, 10), values);
    for (dim_t side = 3; side <= 13; side += side == 3 ? 2 : 8)
        expect_medians(f32, image, side, side, AF_PAD_SYM);
}

Test(image_filters, a_median_of_a_column_runs_along_it) {
    EXPECT_VECTOR(CALL(af_medfilt, VECTOR(f32, 5, 1, 9, 3), 3, 3, AF_PAD_ZERO), f32, 1, 5, 3, 3);
}

Test(image_filters, bilateral_weights_by_distance_and_difference) {
    EACH_TESTED_TYPE (type, f32) {
        if (type != u8 && type != f32 && type != f64) continue;
        Image image = random_image(type, DIMS(tall(f32), 3, 2));
        Number *expected = blank(image.dims);
        for (dim_t i = 0; i < count_of(image.dims); i++) {
            Dims at = coordinates_of(image.dims, i);
            double total = 0, weights = 0, centre = pixel(image, at, at.n[0], at.n[1]);
            for (int k = 0; k < 25; k++) {
                int x = k % 5 - 2, y = k / 5 - 2;
                double value = clamped_pixel(image, at, at.n[0] + x, at.n[1] + y);
                double weight = exp(-(x * x + y * y) / 4.5 - pow(value - centre, 2) / 1800);
                total += weight * value;
                weights += weight;
            }
            expected[i] = total / weights;
        }
        EXPECT_ARRAY(CALL(af_bilateral, image.array, 1.5F, 30, false), real_result(type),
                     image.dims, expected, type == f64 ? 1e-12 : 1e-4);
        EXPECT_ARRAY(CALL(af_bilateral, image.array, 0, 0, false), real_result(type), image.dims,
                     image.values, 0);
    }
}

Test(image_filters, bilateral_takes_windows_of_any_size) {
    Image image = random_image(f32, DIMS(11, 70));
    for (int radius = 3; radius <= 12; radius += 9) {
        double sigma = radius / 1.5;
        Number *expected = blank(image.dims);
        for (dim_t i = 0; i < count_of(image.dims); i++) {
            Dims at = coordinates_of(image.dims, i);
            double total = 0, weights = 0, centre = pixel(image, at, at.n[0], at.n[1]);
            for (int side = 2 * radius + 1, k = 0; k < side * side; k++) {
                int x = k % side - radius, y = k / side - radius;
                double value = clamped_pixel(image, at, at.n[0] + x, at.n[1] + y);
                double weight =
                    exp(-(x * x + y * y) / (2 * sigma * sigma) - pow(value - centre, 2) / 1800);
                total += weight * value;
                weights += weight;
            }
            expected[i] = total / weights;
        }
        EXPECT_ARRAY(CALL(af_bilateral, image.array, (float)sigma, 30, false), f32, image.dims,
                     expected, 1e-4);
    }
}

// Two flat halves, each with a ripple of `ripple` about its level.
static Image step_image(af_dtype type, Dims dims, double low, double high, double ripple) {
    Number *values = blank(dims);
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        values[i] =
            (at.n[1] < dims.n[1] / 2 ? low : high) + ((at.n[0] + at.n[1]) % 2 ? ripple : -ripple);
    }
    return image_of(type, dims, values);
}

Test(image_filters, mean_shift_flattens_ripples_and_keeps_a_step) {
    Dims dims = DIMS(12, 12, 3);
    for (int colour = 0; colour < 2; colour++) {
        af_array bytes = step_image(u8, dims, 100, 200, 6).array;
        EXPECT_ARRAY(CALL(af_mean_shift, bytes, 2, 30, 5, colour), u8, dims,
                     step_image(u8, dims, 100, 200, 0).values, 0.011);
        af_array fractions = step_image(f32, dims, 0.25, 0.75, 0.03).array;
        EXPECT_ARRAY(CALL(af_mean_shift, fractions, 2, 0.15F, 5, colour), f32, dims,
                     step_image(f32, dims, 0.25, 0.75, 0).values, 0.003);
    }
}

Test(image_filters, one_mean_shift_averages_the_similar_pixels_in_reach) {
    Image image = random_image(f32, DIMS(19, 15));
    Number *expected = blank(image.dims);
    for (dim_t i = 0; i < count_of(image.dims); i++) {
        Dims at = coordinates_of(image.dims, i);
        double total = 0, similar = 0, own = pixel(image, at, at.n[0], at.n[1]);
        for (dim_t k = 0; k < 13L * 13; k++) {
            dim_t x = at.n[0] + k % 13 - 6, y = at.n[1] + k / 13 - 6;
            if (is_inside(image, x, y) && fabs(pixel(image, at, x, y) - own) <= 40.25)
                total += pixel(image, at, x, y), similar++;
        }
        expected[i] = total / similar;
    }
    EXPECT_ARRAY(CALL(af_mean_shift, image.array, 4, 40.25F, 1, false), f32, image.dims, expected,
                 1e-4);
}

// What flows into (x, y) from its neighbour at (x + dx, y + dy).
static double inflow(Image image, Dims at, int dx, int dy, double contrast, af_flux_function flux,
                     bool curvature) {
    dim_t x = at.n[0], y = at.n[1];
    double across = clamped_pixel(image, at, x + dx, y + dy) - pixel(image, at, x, y), along = 0;
    for (int side = -1; side <= 1; side += 2) {
        along += side *
                 (clamped_pixel(image, at, x + side * dy, y + side * dx) +
                  clamped_pixel(image, at, x + dx + side * dy, y + dy + side * dx)) /
                 4;
    }
    double square = across * across + along * along;
    if (curvature) across /= sqrt(square + 1e-10);
    return across *
           (flux == AF_FLUX_QUADRATIC ? 1 / (1 + square / contrast) : exp(-square / contrast));
}

static Number *diffused(Image image, af_flux_function flux, bool curvature) {
    static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    double energy = 0;
    for (dim_t i = 0; i < 2 * count_of(image.dims); i++) {
        Dims at = coordinates_of(image.dims, i / 2);
        dim_t x = at.n[0], y = at.n[1], dx = i % 2, dy = 1 - dx;
        if (is_inside(image, x - dx, y - dy) && is_inside(image, x + dx, y + dy))
            energy +=
                pow((pixel(image, at, x + dx, y + dy) - pixel(image, at, x - dx, y - dy)) / 2, 2);
    }
    double contrast = 2 * 1.5 * 1.5 * energy / (double)count_of(image.dims);
    Number *result = blank(image.dims);
    for (dim_t i = 0; i < count_of(image.dims); i++) {
        Dims at = coordinates_of(image.dims, i);
        double change = 0, upwind = 0, here = pixel(image, at, at.n[0], at.n[1]);
        for (int k = 0; k < 4; k++)
            change += inflow(image, at, steps[k][0], steps[k][1], contrast, flux, curvature);
        for (int k = 0; k < 4; k++) {
            double rise =
                clamped_pixel(image, at, at.n[0] + steps[k][0], at.n[1] + steps[k][1]) - here;
            upwind += rise * change > 0 ? rise * rise : 0;
        }
        result[i] = here + 0.125 * change * (curvature ? sqrt(upwind) : 1);
    }
    return result;
}

Test(image_filters, diffusion_takes_the_steps_of_its_equation) {
    Image image = random_image(f32, DIMS(tall(f32), 4, 2));
    for (int kind = 0; kind < 3; kind++) {
        af_flux_function flux = kind == 1 ? AF_FLUX_QUADRATIC : AF_FLUX_DEFAULT;
        Image once = {image.dims, diffused(image, flux, kind == 2)};
        EXPECT_ARRAY(CALL(af_anisotropic_diffusion, image.array, 0.125F, 1.5F, 2, flux,
                          kind == 2 ? AF_DIFFUSION_MCDE : AF_DIFFUSION_GRAD),
                     f32, image.dims, diffused(once, flux, kind == 2), 2e-4);
    }
    Image flat = box(image.dims);
    EXPECT_ARRAY(CALL(af_anisotropic_diffusion, flat.array, 0.125F, 1, 3, 0, 0), f32, flat.dims,
                 flat.values, 0);
}

static Image bell(int rows, int columns, double down, double across) {
    Image result = {DIMS(rows, columns), blank(DIMS(rows, columns))};
    Number total = 0;
    for (int i = 0; i < rows * columns; i++) {
        int row = i % rows, column = i / rows;
        total += result.values[i] = exp(-pow((row - (rows - 1) / 2.0) / down, 2) / 2 -
                                        pow((column - (columns - 1) / 2.0) / across, 2) / 2);
    }
    for (int i = 0; i < rows * columns; i++) result.values[i] /= total;
    return result;
}

Test(image_filters, a_gaussian_kernel_sums_to_one) {
    EXPECT_ARRAY(CALL(af_gaussian_kernel, 5, 4, 0.8, 0), f32, DIMS(5, 4), bell(5, 4, 0.8, 1).values,
                 1e-6);
    EXPECT_VECTOR(CALL(af_gaussian_kernel, 4, 1, 1e-9, 0), f32, 0, 0.5, 0.5, 0);
}

Test(image_filters, a_difference_of_gaussians_of_a_point_is_that_of_the_kernels) {
    Number *point = blank(DIMS(5, 5));
    point[12] = 1;
    Image wide = bell(5, 5, 1.25, 1.25), narrow = bell(3, 3, 0.75, 0.75);
    for (int i = 0; i < 25; i++)
        wide.values[i] -= pixel(narrow, DIMS(0, 0, 0, 0), i % 5 - 1, i / 5 - 1);
    EXPECT_ARRAY(CALL(af_dog, make(u8, wide.dims, point), 2, 1), f32, wide.dims, wide.values, 1e-6);
}

Test(image_filters, deconvolution_brings_back_blurred_points) {
    Dims dims = DIMS(20, 17);
    Image blur = image_of(f32, DIMS(3, 2), (Number[]){0.05, 0.1, 0, 0.15, 0.6, 0.1});
    Image sharp = {dims, blank(dims)};
    for (dim_t i = 0; i < count_of(dims); i++) sharp.values[i] = i == 107 || i == 212 ? 9 : 1;
    Number *blurred = blank(dims);
    for (dim_t i = 0; i < 6 * count_of(dims); i++) {
        Dims at = coordinates_of(dims, i / 6);
        blurred[i / 6] += blur.values[i % 6] *
                          clamped_pixel(sharp, at, at.n[0] + 1 - i % 3, at.n[1] + 1 - i % 6 / 3);
    }
    af_array in = make(f32, dims, blurred);
    EXPECT_ARRAY(CALL(af_inverse_deconv, in, blur.array, 1e-6F, AF_INVERSE_DECONV_DEFAULT), f32,
                 dims, sharp.values, 1e-3);
    EXPECT_ARRAY(CALL(af_iterative_deconv, in, blur.array, 301, 1, AF_ITERATIVE_DECONV_LANDWEBER),
                 f32, dims, sharp.values, 1e-3);
    EXPECT_ARRAY(
        CALL(af_iterative_deconv, in, blur.array, 80, 0, AF_ITERATIVE_DECONV_RICHARDSONLUCY), f32,
        dims, sharp.values, 0.03);

    // With a blur that only halves, each of Landweber's steps takes x to x + (in - x / 2) / 2.
    double estimate = 1;
    for (int step = 0; step < 5; step++) estimate += (1 - estimate / 2) / 2;
    af_array result = CALL(af_iterative_deconv, filled(f32, dims, 1), VECTOR(f32, 0.5), 5, 1, 0);
    cr_expect_float_eq(creall(values_of(result)[40]), estimate, 1e-5);
}

Test(image_filters, bad_arguments_are_named) {
    af_array image = filled(f32, DIMS(6, 6), 1), column = filled(f32, DIMS(6), 1), out;
    FAILS(AF_ERR_SIZE, af_dilate(&out, column, image), "in is 6");
    FAILS(AF_ERR_SIZE, af_erode(&out, image, filled(f32, DIMS(2, 2, 2), 1)), "mask is 2x2x2");
    FAILS(AF_ERR_SIZE, af_dilate3(&out, image, image), "mask three");
    FAILS(AF_ERR_TYPE, af_dilate(&out, filled(c32, DIMS(6, 6), 1), image), "in is c32");
    FAILS(AF_ERR_ARG, af_medfilt2(&out, image, 0, 3, AF_PAD_ZERO), "wind_length is 0");
    FAILS(AF_ERR_ARG, af_medfilt2(&out, image, 3, 0, AF_PAD_ZERO), "wind_width is 0");
    FAILS(AF_ERR_ARG, af_medfilt2(&out, image, INT64_MAX, 3, AF_PAD_ZERO), "too large");
    FAILS(AF_ERR_ARG, af_medfilt1(&out, image, 3, AF_PAD_PERIODIC), "edge_pad");
    FAILS(AF_ERR_ARG, af_minfilt(&out, image, -1, 3, AF_PAD_ZERO), "wind_length is -1");
    FAILS(AF_ERR_ARG, af_bilateral(&out, image, NAN, 1, false), "spatial_sigma");
    FAILS(AF_ERR_SIZE, af_mean_shift(&out, image, 1, 1, 1, true), "3 channels");
    FAILS(AF_ERR_ARG, af_anisotropic_diffusion(&out, image, 0.1F, 0, 1, 0, 0), "conductance");
    FAILS(AF_ERR_SIZE, af_gaussian_kernel(&out, -1, 3, 0, 0), "rows is -1");
    FAILS(AF_ERR_ARG, af_dog(&out, image, -1, 1), "radius1");
    FAILS(AF_ERR_ARG, af_inverse_deconv(&out, image, image, 0, 0), "gamma");
    FAILS(AF_ERR_ARG, af_iterative_deconv(&out, image, image, 1, 1, 7), "algo is 7");
}
