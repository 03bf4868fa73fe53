// Where libaf chooses between direct sums and spectra, the choice changes nothing but rounding.
#include "support/ranges.h"

SUITE(chosen_algorithms);

enum { LENGTH_OF_SIGNAL = 6000, TAPS = 700 };

// Each result is within `tolerance` of the sum of the sizes of its own terms, or of `noise`.
static void check_filter(af_dtype type, const Number *x, int length, const Number *b, int taps,
                         long double noise) {
    const Number *y =
        values_of(CALL(af_fir, make(type, DIMS(taps), b), make(type, DIMS(length), x)));
    for (int i = 0; i<length; i += length> 100 ? 23 : 1) {
        long double exact = 0, size = noise;
        for (int k = 0; k < taps && k <= i; k++) {
            long double term = creall(b[k]) * creall(x[i - k]);
            exact += term, size += isfinite(term) ? fabsl(term) : 0;
        }
        if (is_within(type, creall(y[i]), exact, size, 256)) continue;
        cr_expect_fail("%s result %d is %Lg, not %Lg", name_of(type), i, creall(y[i]), exact);
        return;
    }
}

Test(chosen_algorithms, nan_infinity_and_outliers_reach_only_as_far_as_the_filter) {
    EACH_REAL_TYPE (type)
        for (int odd = 0; odd < 3; odd++) {
            Number value = NUMBERS(NAN, INFINITY, 1e25)[odd];
            Number *x = random_numbers(type, LENGTH_OF_SIGNAL, 1, 2),
                   *b = random_numbers(type, TAPS, 0.1, 1);
            x[3000] = rounded(type, value);
            check_filter(type, x, LENGTH_OF_SIGNAL, b, TAPS, 0);
            check_filter(type, x + 2970, 50, b, TAPS, 0); // shorter than the filter
            if (odd == 2) continue;
            x[3000] = 1, b[500] = value;
            check_filter(type, x, LENGTH_OF_SIGNAL, b, TAPS, 0);
        }
}

Test(chosen_algorithms, transforms_do_not_leave_the_range) {
    EACH_REAL_TYPE (type)
        EACH_SCALE (type, scale) {
            Number *x = scaled_numbers(type, LENGTH_OF_SIGNAL, 1, 1.9, scale);
            check_filter(type, x, LENGTH_OF_SIGNAL, scaled_numbers(type, TAPS, 0, 1, 0x1p-10), TAPS,
                         scale);
        }
}

Test(chosen_algorithms, a_hole_in_one_image_stays_small) {
    Dims dims = DIMS(90, 80, 2);
    Number *x = random_numbers(f32, count_of(dims), 0, 1);
    x[position_of(dims, DIMS(40, 30, 1, 0))] = NAN;
    af_array images = make(f32, dims, x), filter = random_array(f32, DIMS(41, 41), 0, 1);
    const Number *direct =
        values_of(CALL(af_convolve2, images, filter, AF_CONV_DEFAULT, AF_CONV_SPATIAL));
    int holes = 0;
    for (dim_t i = 0; i < count_of(dims); i++) holes += isnan(creall(direct[i])) != 0;
    cr_expect_eq(holes, 41 * 41);
    EXPECT_ARRAY(CALL(af_convolve2, images, filter, AF_CONV_DEFAULT, AF_CONV_AUTO), f32, dims,
                 direct, 1e-5);
}

Test(chosen_algorithms, integers_come_out_exactly) {
    enum { COUNT = 20000, WIDTH = 1000 };
    for (int bits = 10; bits <= 20; bits += 10) {
        const Number *x = random_numbers(s32, COUNT, 0, 0x1p23),
                     *b = random_numbers(s32, WIDTH, 0, 1 << bits);
        const Number *y = values_of(CALL(af_convolve1, make(s32, DIMS(COUNT), x),
                                         make(s32, DIMS(WIDTH), b), AF_CONV_EXPAND, AF_CONV_AUTO));
        for (int i = 0; i < COUNT; i += 37) {
            long double exact = 0;
            for (int k = 0; k < WIDTH && k <= i; k++) exact += creall(b[k]) * creall(x[i - k]);
            if (y[i] != rounded(s32, exact))
                cr_assert_fail("result %d of %d bits is wrong", i, bits);
        }
    }
}

Test(chosen_algorithms, a_recursion_keeps_an_infinity) {
    af_array y = CALL(af_iir, VECTOR(f32, 1), VECTOR(f32, 1, -0.5), VECTOR(f32, 2, INFINITY, 0, 0));
    EXPECT_VECTOR(y, f32, 2, INFINITY, INFINITY, INFINITY);
}

Test(chosen_algorithms, a_large_template_is_found_beside_an_outlier_or_far_from_zero) {
    enum { SIDE = 30 };
    Dims dims = DIMS(70, 60);
    for (int far = 0; far < 2; far++) {
        Number *x = random_numbers(f64, count_of(dims), far * 1e9, far * 1e9 + 1);
        if (!far) x[0] = 1e30;
        af_array image = make(f64, dims, x);
        af_array part = CALL(af_index, image, 2, (af_seq[]){{5, SIDE + 4, 1}, {7, SIDE + 6, 1}});
        const Number *scores = values_of(CALL(af_match_template, image, part, AF_SSD));
        for (int shift = 0; shift < 3; shift++) {
            long double exact = 0;
            for (int k = 0; k < SIDE * SIDE; k++) {
                dim_t at = position_of(dims, DIMS(5 + k % SIDE, 7 + k / SIDE));
                exact += powl(creall(x[at + shift] - x[at]), 2);
            }
            EXPECT_WITHIN(f64, scores[position_of(dims, DIMS(5 + shift, 7))], exact, 1000);
        }
    }
}
