// Values that lie exactly on a grid point, on the edge of a bin, or beside a tie.
#include "support/ranges.h"

SUITE(rounding);

static const af_interp_type curves[] = {AF_INTERP_BILINEAR, AF_INTERP_BICUBIC,
                                        AF_INTERP_BILINEAR_COSINE, AF_INTERP_BICUBIC_SPLINE};

static const Number holes[] = {5, INFINITY, 7, NAN, 1, 2, -INFINITY, 3, FLT_MAX, -FLT_MAX, 4, 6};

Test(rounding, a_grid_point_keeps_its_value_whatever_its_neighbours) {
    const af_interp_type lines[] = {AF_INTERP_LINEAR, AF_INTERP_CUBIC, AF_INTERP_LINEAR_COSINE,
                                    AF_INTERP_CUBIC_SPLINE};
    EACH_REAL_TYPE (type)
        for (int m = 0; m < LENGTH(lines); m++) {
            Dims line = DIMS(12), plane = DIMS(4, 3);
            af_array at = CALL(af_range, 1, line.n, 0, type);
            EXPECT_ARRAY(CALL(af_approx1, make(type, line, holes), at, lines[m], 0), type, line,
                         holes, 0);
            af_array xs = CALL(af_range, 2, plane.n, 0, type),
                     ys = CALL(af_range, 2, plane.n, 1, type);
            EXPECT_ARRAY(CALL(af_approx2, make(type, plane, holes), xs, ys, curves[m], 0), type,
                         plane, holes, 0);
        }
}

Test(rounding, so_does_a_pixel) {
    Dims dims = DIMS(4, 3);
    EACH_REAL_TYPE (type)
        for (int m = 0; m < LENGTH(curves); m++) {
            af_array image = make(type, dims, holes);
            EXPECT_ARRAY(CALL(af_translate, image, 0, 0, 4, 3, curves[m]), type, dims, holes, 0);
            EXPECT_ARRAY(CALL(af_resize, image, 4, 3, curves[m]), type, dims, holes, 0);
            af_array doubled = CALL(af_resize, image, 8, 6, curves[m]);
            EXPECT_ARRAY(CALL(af_index, doubled, 2, (af_seq[]){{0, 7, 2}, {0, 5, 2}}), type, dims,
                         holes, 0);
            if (curves[m] != AF_INTERP_BILINEAR) continue;
            const Number *between = values_of(doubled);
            cr_expect(between[1] == INFINITY && between[3] == INFINITY && between[4 * 8 + 1] == 0);
        }
}

static void check_whole_numbers(af_dtype type, int count, unsigned bins, long double least,
                                long double unit) {
    Number *x = scratch((count + 1) * sizeof *x), *counts = scratch(bins * sizeof *counts);
    for (int i = 0; i <= count; i++) {
        x[i] = least + i * unit;
        counts[i == count ? bins - 1 : (dim_t)i * bins / count]++;
    }
    af_array found = CALL(af_histogram, make(type, DIMS(count + 1), x), bins, (double)least,
                          (double)(least + count * unit));
    EXPECT_ARRAY(found, u32, DIMS(bins), counts, 0);
}

Test(rounding, a_value_on_an_edge_counts_in_the_upper_bin) {
    EACH_TESTED_TYPE (type, f32, f64) {
        if (is_complex_type(type) || type == b8) continue;
        for (int count = 1; count < 100; count += type == f32 ? 1 : 17) {
            check_whole_numbers(type, count, 100, 0, 1);
            check_whole_numbers(type, count, 49, 7, 1);
        }
        if (size_of(type) >= 4 || type == u16) check_whole_numbers(type, 65535, 21845, 0, 1);
    }
    EACH_REAL_TYPE (type) {
        EACH_SCALE (type, scale) check_whole_numbers(type, 18, 100, -9 * scale / 8, scale / 8);
        Number below = type == f32 ? nextafterf(9, 0) : nextafter(9, 0);
        cr_expect(values_of(CALL(af_histogram, VECTOR(type, below), 100, 0, 18))[49] == 1);
    }
}

Test(rounding, doubles_round_to_halves_once) {
    enum { HALVES = 0x7C00 };
    Number *x = scratch(3 * HALVES * sizeof *x), *expected = scratch(3 * HALVES * sizeof *x);
    for (int i = 0; i < HALVES; i++) {
        double tie = ldexp((i < 1024 ? i : 1024 + i % 1024) + 0.5, (i < 1024 ? 1 : i / 1024) - 25);
        x[3 * i] = nextafter(tie, 0), x[3 * i + 1] = tie, x[3 * i + 2] = -nextafter(tie, INFINITY);
    }
    for (int i = 0; i < 3 * HALVES; i++) expected[i] = rounded(f16, x[i]);
    EXPECT_ARRAY(CALL(af_cast, make(f64, DIMS(3 * HALVES), x), f16), f16, DIMS(3 * HALVES),
                 expected, 0);
    EXPECT_VECTOR(filled(f16, DIMS(1), 2049.00001), f16, 2050);
}

Test(rounding, long_integers_round_to_floats_once) {
    const long long above_tie = (1LL << 60) + (1LL << 36) + 1;
    af_array chosen = CALL(af_select_scalar_r_long, VECTOR(b8, 0), VECTOR(f32, 0), above_tie);
    EXPECT_VECTOR(chosen, f32, 0x1p60 + 0x1p37);
    EXPECT_VECTOR(CALL(af_cast, VECTOR(s64, above_tie), f32), f32, 0x1p60 + 0x1p37);
}
