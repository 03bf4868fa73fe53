// Geometric transforms, against plain loops and known values.
#include "support/images.h"

SUITE(image_geometry);

static const af_interp_type simple_methods[] = {AF_INTERP_NEAREST, AF_INTERP_LOWER,
                                                AF_INTERP_BILINEAR};

static const af_interp_type smooth_methods[] = {AF_INTERP_BILINEAR_COSINE, AF_INTERP_BICUBIC,
                                                AF_INTERP_BICUBIC_SPLINE};

static Number value_at(Image image, Dims at, double x, double y) {
    at.n[0] = (dim_t)fmin(x, (double)image.dims.n[0] - 1);
    at.n[1] = (dim_t)fmin(y, (double)image.dims.n[1] - 1);
    return image.values[position_of(image.dims, at)];
}

// The weight of a pixel at some distance from a position.
static double smooth_weight(double distance, af_interp_type method) {
    double a = method == AF_INTERP_BICUBIC ? -1 : -0.5, t = fabs(distance);
    if (method == AF_INTERP_BILINEAR_COSINE) return t < 1 ? (1 + cos(M_PI * t)) / 2 : 0;
    return t < 1 ? ((a + 2) * t - a - 3) * t * t + 1 : a * (((t - 5) * t + 8) * t - 4);
}

static double sampled_smoothly(Image image, Dims at, double x, double y, af_interp_type method) {
    double total = 0;
    for (dim_t column = (dim_t)y - 1; column <= (dim_t)y + 2; column++) {
        for (dim_t row = (dim_t)x - 1; row <= (dim_t)x + 2; row++) {
            total += smooth_weight((double)row - x, method) *
                     smooth_weight((double)column - y, method) *
                     clamped_pixel(image, at, row, column);
        }
    }
    return total;
}

static Number sampled(Image image, Dims at, double x, double y, af_interp_type method) {
    if (method == AF_INTERP_NEAREST) return value_at(image, at, x + 0.5, y + 0.5);
    if (method == AF_INTERP_LOWER) return value_at(image, at, x, y);
    if (method != AF_INTERP_BILINEAR) return sampled_smoothly(image, at, x, y, method);
    double u = x - floor(x), v = y - floor(y);
    return (1 - u) * (1 - v) * value_at(image, at, x, y) +
           u * (1 - v) * value_at(image, at, x + 1, y) +
           (1 - u) * v * value_at(image, at, x, y + 1) + u * v * value_at(image, at, x + 1, y + 1);
}

static Number stored(af_dtype type, Number value) {
    return type == b8 ? creall(value) >= 1 : rounded(type, value);
}

static void expect_resized(af_dtype type, Image image, dim_t rows, dim_t columns,
                           const af_interp_type methods[3]) {
    Dims dims = DIMS(rows, columns, image.dims.n[2]);
    for (int m = 0; m < 3; m++) {
        Number *expected = blank(dims);
        for (dim_t i = 0; i < count_of(dims); i++) {
            Dims at = coordinates_of(dims, i);
            double x = (double)(at.n[0] * image.dims.n[0]) / (double)rows;
            double y = (double)(at.n[1] * image.dims.n[1]) / (double)columns;
            expected[i] = stored(type, sampled(image, at, x, y, methods[m]));
        }
        EXPECT_ARRAY(CALL(af_resize, image.array, rows, columns, methods[m]), type, dims, expected,
                     type == f64 || type == c64 ? 1e-4 : fmin(1000 * epsilon_of(type), 2e-3));
    }
}

// Integers get ratios whose shares are exact, since they truncate.
Test(image_geometry, resizing_samples_every_type) {
    EACH_TESTED_TYPE (type, u8, f32) {
        Image image = random_image(type, DIMS(tall(type) / 4 * 12, 3, 2));
        expect_resized(type, image, image.dims.n[0] / 3 * 4, 4, simple_methods);
        expect_resized(type, image, image.dims.n[0] / 3 * 2, 2, simple_methods);
        if (is_floating_type(type)) expect_resized(type, image, 7, 5, simple_methods);
    }
}

static void expect_warped(af_array result, af_dtype type, Image image, Dims dims,
                          const double *matrices, af_interp_type method) {
    Number *expected = blank(dims);
    for (dim_t i = 0; i < count_of(dims); i++) {
        Dims at = coordinates_of(dims, i);
        double place[3];
        for (int k = 0; k < 3; k++) {
            const double *m = matrices + 9 * at.n[3] + 3 * k;
            place[k] = m[0] * (double)at.n[0] + m[1] * (double)at.n[1] + m[2];
        }
        double x = place[0] / place[2], y = place[1] / place[2],
               reach = method == AF_INTERP_NEAREST ? 0.5 : 0;
        if (x >= 0 && y >= 0 && is_inside(image, (dim_t)(x + reach), (dim_t)(y + reach)))
            expected[i] = stored(type, sampled(image, at, x, y, method));
    }
    EXPECT_ARRAY(result, type, dims, expected, is_floating_type(type) ? 2e-3 : 0);
}

Test(image_geometry, transforms_sample_every_type_and_pair_up_batches) {
    const double matrices[] = {1,     0.5, -2.25, 0,     0.75, 0.5, 0, 0, 1,
                               -0.25, 2,   7,     0.125, 1,    -1,  0, 0, 1};
    Number affine[12];
    for (int i = 0; i < 12; i++) affine[i] = matrices[i / 6 * 9 + i % 6];
    af_array transform = make(f32, DIMS(3, 2, 1, 2), affine);
    EACH_TESTED_TYPE (type, u8, f32) {
        Image image = random_image(type, DIMS(tall(type), 4, 2));
        Dims dims = DIMS(tall(type) + 3, 5, 2, 2);
        for (int m = 0; m < LENGTH(simple_methods); m++) {
            expect_warped(
                CALL(af_transform, image.array, transform, dims.n[0], 5, simple_methods[m], true),
                type, image, dims, matrices, simple_methods[m]);
        }
    }
}

Test(image_geometry, smooth_methods_weight_the_pixels_around) {
    const double matrix[] = {0.75, 0.5, -2.25, 1.0 / 512, 0.625, -0.5, 0, 0, 1};
    af_array transform = make(f32, DIMS(3, 2), NUMBERS(0.75, 0.5, -2.25, 1.0 / 512, 0.625, -0.5));
    for (int wide = 0; wide <= at_full_size(); wide++) {
        af_dtype type = wide ? f64 : f32;
        Image image = random_image(type, DIMS(tall(type) / 4 * 4, 7, 2));
        dim_t rows = image.dims.n[0];
        expect_resized(type, image, 2 * rows, 4, smooth_methods);
        expect_resized(type, image, rows / 4, 112, smooth_methods);
        Image column = random_image(type, DIMS(9, 1));
        expect_resized(type, column, 36, 2, smooth_methods);
        for (int m = 0; m < LENGTH(smooth_methods); m++) {
            af_interp_type method = smooth_methods[m];
            expect_warped(CALL(af_transform, image.array, transform, 2 * rows, 13, method, true),
                          type, image, DIMS(2 * rows, 13, 2), matrix, method);
            expect_warped(CALL(af_transform, column.array, transform, 17, 3, method, true), type,
                          column, DIMS(17, 3), matrix, method);
        }
    }
}

Test(image_geometry, cubics_leave_a_flat_area_of_integers_flat) {
    af_array flat = filled(u8, DIMS(20, 20), 201);
    Number *expected = values_of(filled(u8, DIMS(47, 53), 201));
    EXPECT_ARRAY(CALL(af_resize, flat, 47, 53, AF_INTERP_BICUBIC), u8, DIMS(47, 53), expected, 0);
    EXPECT_ARRAY(CALL(af_scale, flat, 0, 0, 47, 53, AF_INTERP_BICUBIC_SPLINE), u8, DIMS(47, 53),
                 expected, 0);
}

Test(image_geometry, a_forward_transform_is_the_inverse_of_its_inverse) {
    Image image = random_image(f32, DIMS(9, 8));
    af_array shear = make(f32, DIMS(3, 2), NUMBERS(1, 0.5, 1, 0, 1, -2));
    expect_warped(CALL(af_transform, image.array, shear, 0, 0, AF_INTERP_BILINEAR, false), f32,
                  image, image.dims, (double[]){1, -0.5, -2, 0, 1, 2, 0, 0, 1}, AF_INTERP_BILINEAR);
    af_array tilt = make(f32, DIMS(3, 3), NUMBERS(1, 0, 0, 0, 1, 0, -0.0625, 0, 1));
    af_array out = filled(f32, DIMS(12, 11), -1);
    OK(af_transform_v2(&out, image.array, tilt, 12, 11, AF_INTERP_BILINEAR, false));
    expect_warped(out, f32, image, DIMS(12, 11), (double[]){1, 0, 0, 0, 1, 0, 0.0625, 0, 1},
                  AF_INTERP_BILINEAR);
}

Test(image_geometry, translating_scaling_and_skewing_are_transforms) {
    Image image = random_image(f32, DIMS(8, 6));
    af_interp_type method = AF_INTERP_BILINEAR;
    expect_warped(CALL(af_translate, image.array, 1.5F, -1, 0, 0, method), f32, image, image.dims,
                  (double[]){1, 0, 1.5, 0, 1, -1, 0, 0, 1}, method);
    const double scaling[] = {0.5, 0, 0, 0, 2, 0, 0, 0, 1};
    expect_warped(CALL(af_scale, image.array, 2, 0.5F, 0, 0, method), f32, image, DIMS(16, 3),
                  scaling, method);
    expect_warped(CALL(af_scale, image.array, 0, 0, 16, 3, method), f32, image, DIMS(16, 3),
                  scaling, method);
    expect_warped(CALL(af_skew, image.array, 0.3F, 0, 0, 0, method, true), f32, image, image.dims,
                  (double[]){1, tan(0.3), 0, 0, 1, 0, 0, 0, 1}, method);
    expect_warped(CALL(af_skew, image.array, 0.3F, 0.2F, 0, 0, method, false), f32, image,
                  image.dims, (double[]){1, tan(0.2), 0, tan(0.3), 1, 0, 0, 0, 1}, method);
}

Test(image_geometry, a_quarter_turn_moves_whole_pixels_anticlockwise) {
    const af_interp_type methods[] = {AF_INTERP_NEAREST,  AF_INTERP_LOWER,
                                      AF_INTERP_BILINEAR, AF_INTERP_BILINEAR_COSINE,
                                      AF_INTERP_BICUBIC,  AF_INTERP_BICUBIC_SPLINE};
    Image image = random_image(f32, DIMS(3, 4 * tall(f32)));
    Dims dims = DIMS(image.dims.n[1], 3);
    Number *turned = blank(dims);
    for (dim_t i = 0; i < count_of(dims); i++)
        turned[i] = image.values[i / dims.n[0] + 3 * (dims.n[0] - 1 - i % dims.n[0])];
    for (int m = 0; m < LENGTH(methods); m++)
        EXPECT_ARRAY(CALL(af_rotate, image.array, (float)M_PI / 2, false, methods[m]), f32, dims,
                     turned, 0);
}

// The images hold their own column numbers, so each result tells where it came from.
Test(image_geometry, a_rotation_turns_about_the_centre_and_is_exact_for_large_images) {
    for (dim_t columns = 41; columns <= 641; columns += 600) {
        af_array places = CALL(af_range, 2, DIMS(9, columns).n, 1, f32);
        Number *turned = values_of(CALL(af_rotate, places, 0.3F, true, AF_INTERP_BILINEAR));
        for (dim_t step = -10, centre = columns / 2; step <= 10; step++) {
            cr_expect_float_eq(creall(turned[4 + 9 * (centre + step)]), centre + step * cos(0.3),
                               columns < 100 ? 0.03 : 2e-4);
        }
    }
}

Test(image_geometry, the_spline_follows_a_parabola_and_the_cosine_eases) {
    af_array parabola = VECTOR(f32, 0, 1, 4, 9, 16, 25);
    Number *spline = values_of(CALL(af_resize, parabola, 24, 1, AF_INTERP_BICUBIC_SPLINE));
    for (int i = 4; i <= 16; i++) cr_expect_float_eq(creall(spline[i]), i * i / 16.0, 1e-5);
    Number *eased = values_of(CALL(af_resize, parabola, 24, 1, AF_INTERP_BILINEAR_COSINE));
    cr_expect_float_eq(creall(eased[1]), (1 - cos(M_PI / 4)) / 2, 1e-6);
}

Test(image_geometry, nearest_pixels_keep_all_64_bits) {
    af_array wide = make(s64, DIMS(1, 2), NUMBERS(4052555153018976267, -4052555153018976267));
    EXPECT_ARRAY(CALL(af_translate, wide, 0, 1, 0, 0, AF_INTERP_NEAREST), s64, DIMS(1, 2),
                 NUMBERS(-4052555153018976267, 0), 0);
}

Test(image_geometry, positions_that_are_not_finite_give_zeros) {
    af_array image = filled(f32, DIMS(2, 2), 1);
    af_array matrix = make(f32, DIMS(3, 3), NUMBERS(NAN, 1e38, 0, INFINITY, 1, 0, 0, 0, 0));
    for (int m = 0; m < LENGTH(simple_methods); m++) {
        EXPECT_ARRAY(CALL(af_transform, image, matrix, 0, 0, simple_methods[m], true), f32,
                     DIMS(2, 2), NUMBERS(0, 0, 0, 0), 0);
    }
}

Test(image_geometry, corners_go_where_the_matrix_takes_them) {
    af_array matrix = make(f32, DIMS(3, 3), NUMBERS(2, 0, 1, 0, 4, 0, 0, 0, 2));
    EXPECT_ARRAY(CALL(af_transform_coordinates, matrix, 3, 5), f32, DIMS(4, 2),
                 NUMBERS(0.5, 0.5, 5.5, 5.5, 0, 6, 6, 0), 0);
}

Test(image_geometry, bad_arguments_are_named) {
    af_array image = filled(f32, DIMS(4, 4, 2), 1), flat = filled(f32, DIMS(3, 2), 1), out;
    FAILS(AF_ERR_SIZE, af_resize(&out, image, 0, 4, AF_INTERP_NEAREST), "odim0 is 0");
    FAILS(AF_ERR_SIZE, af_resize(&out, image, INT64_MAX, 4, AF_INTERP_NEAREST), "too large");
    FAILS(AF_ERR_ARG, af_resize(&out, image, 4, 4, AF_INTERP_CUBIC), "method is 3");
    FAILS(AF_ERR_ARG, af_rotate(&out, image, NAN, true, AF_INTERP_NEAREST), "theta");
    FAILS(AF_ERR_SIZE, af_scale(&out, image, 1e30F, 1, 0, 0, AF_INTERP_NEAREST), "too large");
    FAILS(AF_ERR_SIZE, af_scale(&out, image, 0, 1, 0, 0, AF_INTERP_NEAREST), "scale0 is 0");
    FAILS(AF_ERR_SIZE, af_translate(&out, image, 0, 0, -1, 2, AF_INTERP_NEAREST), "odim0 is -1");
    FAILS(AF_ERR_ARG, af_transform(&out, image, flat, 0, 0, AF_INTERP_NEAREST, false), "singular");
    FAILS(AF_ERR_SIZE, af_transform(&out, image, image, 0, 0, AF_INTERP_NEAREST, true),
          "3x2 or 3x3");
    FAILS(AF_ERR_SIZE, af_transform(&out, image, filled(f32, DIMS(3, 2, 3), 1), 0, 0, 0, true),
          "dimension 2");
    FAILS(AF_ERR_ARG, af_transform_coordinates(&out, flat, 1, 1), "3x3");
}
