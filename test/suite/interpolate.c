// Interpolation and gradients, against closed forms.
#include "support/forms.h"

SUITE(interpolate);

Test(interpolate, each_method_between_four_points) {
    // A quarter of the way from 2 to 4, between 1 and 8. The cubics have slopes of 3 and 6, or
    // half.
    static const struct {
        af_interp_type line, plane;
        double value;
    } methods[] = {
        {AF_INTERP_NEAREST, AF_INTERP_NEAREST, 2},
        {AF_INTERP_LOWER, AF_INTERP_LOWER, 2},
        {AF_INTERP_LINEAR, AF_INTERP_BILINEAR, 2.5},
        {AF_INTERP_LINEAR_COSINE, AF_INTERP_BILINEAR_COSINE, 3 - M_SQRT1_2},
        {AF_INTERP_CUBIC, AF_INTERP_BICUBIC, 2.453125},
        {AF_INTERP_CUBIC_SPLINE, AF_INTERP_BICUBIC_SPLINE, 2.3828125},
    };
    EACH_TESTED_TYPE (type, f32, c64) {
        if (!is_floating_type(type)) continue;
        af_dtype real = type == c32 ? f32 : type == c64 ? f64 : type;
        Number unit = is_complex_type(type) ? 1 + 2 * I : 1, products[16];
        for (int i = 0; i < 16; i++) products[i] = unit * (1 << (i % 4 + i / 4));
        af_array line = make(type, DIMS(4), products), plane = make(type, DIMS(4, 4), products);
        af_array at = VECTOR(real, 1.25, 0, 3, -0.25, 3.25, NAN, INFINITY);
        af_array across = VECTOR(real, 1.25, 2, 4, 1, 1, 1, 1);
        for (int m = 0; m < LENGTH(methods); m++) {
            Number v = methods[m].value;
            EXPECT_ARRAY(CALL(af_approx1, line, at, methods[m].line, -7), type, DIMS(7),
                         NUMBERS(v * unit, unit, 8 * unit, -7, -7, -7, -7), 4 * epsilon_of(type));
            EXPECT_ARRAY(CALL(af_approx2, plane, at, across, methods[m].plane, -7), type, DIMS(7),
                         NUMBERS(v * v * unit, 4 * unit, -7, -7, -7, -7, -7), 4 * epsilon_of(type));
        }
    }
}

Test(interpolate, nearest_rounds_halves_up_and_cubics_repeat_the_edge) {
    af_array line = VECTOR(f32, 10, 20, 40), at = VECTOR(f32, 0.5, 1.75);
    EXPECT_VECTOR(CALL(af_approx1, line, at, AF_INTERP_NEAREST, 0), f32, 20, 40);
    EXPECT_VECTOR(CALL(af_approx1, line, at, AF_INTERP_LOWER, 0), f32, 10, 20);
    EXPECT_VECTOR(CALL(af_approx1, line, VECTOR(f32, 0.5), AF_INTERP_CUBIC_SPLINE, 0), f32, 13.75);
}

// An array's linear position is linear in each coordinate, so interpolating it is exact.
Test(interpolate, any_dimensions_of_a_uniform_grid) {
    Dims grid_dims = DIMS(3, 4, 3, 5);
    const dim_t strides[] = {1, 3, 12, 36};
    Number positions[180];
    for (int i = 0; i < 180; i++) positions[i] = i;
    af_array grid = make(f32, grid_dims, positions);
    for (int first = 0; first < 4; first++) {
        int second = (first + 3) % 4;
        for (int variant = 0; variant < 4; variant++) {
            bool planar = variant & 1, shared = variant & 2;
            Dims dims = grid_dims, at_dims = DIMS(1);
            dims.n[first] = at_dims.n[first] = 6;
            if (planar) dims.n[second] = at_dims.n[second] = 2;
            if (!shared) at_dims = dims;
            af_array us = random_array(f32, at_dims, 10, 11),
                     vs = random_array(f32, at_dims, -4, 0);
            Number *u = values_of(us), *v = values_of(vs);
            Number *expected = scratch(count_of(dims) * sizeof(Number));
            for (dim_t i = 0; i < count_of(dims); i++) {
                Dims at = coordinates_of(dims, i);
                dim_t k = position_of(at_dims, at);
                for (int d = 0; d < 4; d++) {
                    expected[i] += strides[d] * (d == first              ? (u[k] - 10) * 2
                                                 : planar && d == second ? v[k] / -2
                                                                         : at.n[d]);
                }
            }
            af_array result =
                planar ? CALL(af_approx2_uniform, grid, us, first, 10, 0.5, vs, second, 0, -2,
                              AF_INTERP_LINEAR, 0)
                       : CALL(af_approx1_uniform, grid, us, first, 10, 0.5, AF_INTERP_LINEAR, 0);
            EXPECT_ARRAY(result, f32, dims, expected, 1e-5);
        }
    }
}

Test(interpolate, v2_writes_to_the_given_array) {
    af_array grid = make(f32, DIMS(2, 2), NUMBERS(0, 2, 4, 6)), at = VECTOR(f32, 0.5, 1);
    af_array wide = filled(f32, DIMS(2, 2), 0), narrow = filled(f32, DIMS(2), 0);
    af_array twin = CALL(af_retain_array, wide);
    OK(af_approx1_v2(&wide, grid, at, AF_INTERP_LINEAR, 0));
    EXPECT_ARRAY(twin, f32, DIMS(2, 2), NUMBERS(1, 2, 5, 6), 0);
    OK(af_approx1_uniform_v2(&wide, grid, at, 0, 0, 2, AF_INTERP_LINEAR, 0));
    EXPECT_ARRAY(twin, f32, DIMS(2, 2), NUMBERS(0.5, 1, 4.5, 5), 0);
    OK(af_approx2_v2(&narrow, grid, at, at, AF_INTERP_LINEAR, 0));
    EXPECT_VECTOR(narrow, f32, 3, 6);
    OK(af_approx2_uniform_v2(&narrow, grid, at, 0, 0, 2, at, 1, 0, 1, AF_INTERP_LINEAR, 0));
    EXPECT_VECTOR(narrow, f32, 2.5, 5);
    FAILS(AF_ERR_SIZE, af_approx1_v2(&narrow, grid, at, AF_INTERP_LINEAR, 0), "output array");
}

Test(interpolate, gradient_is_central_inside_and_one_sided_at_the_edges) {
    EACH_TESTED_TYPE (type, f32) {
        if (!is_floating_type(type)) continue;
        af_array dx, dy;
        OK(af_gradient(&dx, &dy, make(type, DIMS(4, 2), NUMBERS(1, 2, 5, 10, 0, 4, 4, 2))));
        EXPECT_ARRAY(keep(dx), type, DIMS(4, 2), NUMBERS(1, 2, 4, 5, 4, 2, -1, -2), 0);
        EXPECT_ARRAY(keep(dy), type, DIMS(4, 2), NUMBERS(-1, 2, -1, -8, -1, 2, -1, -8), 0);
        OK(af_gradient(&dx, &dy, make(type, DIMS(1, 3, 2), NUMBERS(1, 3, 9, 0, 1, 0))));
        EXPECT_ARRAY(keep(dx), type, DIMS(1, 3, 2), NUMBERS(0, 0, 0, 0, 0, 0), 0);
        EXPECT_ARRAY(keep(dy), type, DIMS(1, 3, 2), NUMBERS(2, 4, 6, 1, 0, -1), 0);
    }
}

Test(interpolate, explains_bad_arguments) {
    af_array out = NULL, grid = filled(f32, DIMS(4, 3), 1), at = filled(f32, DIMS(5), 1);
    FAILS(AF_ERR_ARG, af_approx1(&out, grid, filled(f64, DIMS(5), 1), 0, 0), "pos must be f32");
    FAILS(AF_ERR_ARG, af_approx1(&out, filled(s32, DIMS(5), 1), at, 0, 0), "in is s32");
    FAILS(AF_ERR_ARG, af_approx1(&out, grid, NULL, 0, 0), "pos is null");
    FAILS(AF_ERR_ARG, af_approx1(&out, grid, at, AF_INTERP_BICUBIC, 0), "two dimensions");
    FAILS(AF_ERR_SIZE, af_approx1(&out, grid, filled(f32, DIMS(5, 2), 1), 0, 0), "pos is 5x2");
    FAILS(AF_ERR_ARG, af_approx1_uniform(&out, grid, at, 4, 0, 1, 0, 0), "0 to 3");
    FAILS(AF_ERR_ARG, af_approx1_uniform(&out, grid, at, 0, 0, 0, 0, 0), "step");
    FAILS(AF_ERR_SIZE, af_approx2(&out, grid, at, grid, 0, 0), "one shape");
    FAILS(AF_ERR_ARG, af_approx2(&out, grid, at, at, 10, 0), "method is 10");
    FAILS(AF_ERR_ARG, af_approx2_uniform(&out, grid, at, 1, 0, 1, at, 1, 0, 1, 0, 0), "both 1");
    FAILS(AF_ERR_TYPE, af_gradient(&out, &out, filled(u8, DIMS(3), 1)), "u8");
    cr_expect_null(out);
}

FORM(approx1, af_approx1(out, in[0], in[1], AF_INTERP_CUBIC, 0))
FORM(approx1_uniform, af_approx1_uniform(out, in[0], in[1], 1, 1, 2, AF_INTERP_LINEAR, 0))
FORM(approx2, af_approx2(out, in[0], in[1], in[2], AF_INTERP_BILINEAR, 0))
FORM(approx2_uniform,
     af_approx2_uniform(out, in[0], in[1], 1, 1, 2, in[2], 0, 0, 3, AF_INTERP_BICUBIC, 0))
FORM(gradient, af_gradient(&out[0], &out[1], in[0]))

Test(interpolate, takes_every_form) {
    const FormCase cases[] = {
        {FORM_OF(approx1), {SOME(f32, 9, 3), SOME(f32, 5, 3)}},
        {FORM_OF(approx1_uniform), {SOME(f32, 3, 6), SOME(f32, 1, 7)}},
        {FORM_OF(approx2), {SOME(f32, 9, 10, 2), SOME(f32, 4, 3), SOME(f32, 4, 3)}},
        {FORM_OF(approx2_uniform), {SOME(f32, 5, 6), SOME(f32, 4, 3), SOME(f32, 4, 3)}},
        {FORM_OF(gradient), {SOME(f32, 5, 4, 2)}},
    };
    check_forms(cases, LENGTH(cases));
}
