// Convolution, and FIR and IIR filters, against their definitions.
#include "support/forms.h"

SUITE(convolve);

// The full convolution from `origin`, in the shape `dims`.
static Number *naive(af_array signal, af_array filter, int rank, Dims origin, Dims dims) {
    Dims extents = dims_of(signal), filter_dims = dims_of(filter), taps = filter_dims;
    for (int d = rank; d < 4; d++) taps.n[d] = 1;
    Number *x = values_of(signal), *f = values_of(filter);
    Number *result = scratch(count_of(dims) * sizeof(Number));
    for (dim_t t = 0; t < count_of(taps); t++) {
        Dims tap = coordinates_of(taps, t);
        for (dim_t i = 0; i < count_of(dims); i++) {
            Dims from = coordinates_of(dims, i), in_filter = from;
            bool inside = true;
            for (int d = 0; d < rank; d++) {
                in_filter.n[d] = tap.n[d];
                from.n[d] += origin.n[d] - tap.n[d];
                inside &= from.n[d] >= 0 && from.n[d] < extents.n[d];
            }
            if (inside)
                result[i] += x[position_of(extents, from)] * f[position_of(filter_dims, in_filter)];
        }
    }
    return result;
}

static void expect_convolution(af_array result, af_array signal, af_array filter, int rank,
                               af_conv_mode mode) {
    Dims dims = dims_of(signal), taps = dims_of(filter), origin = {{0}};
    for (int d = 0; d < 4; d++) {
        if (d >= rank) dims.n[d] = dims.n[d] > 1 ? dims.n[d] : taps.n[d];
        else if (mode == AF_CONV_EXPAND) dims.n[d] += taps.n[d] - 1;
        else origin.n[d] = taps.n[d] / 2;
    }
    af_dtype type = type_of(signal);
    Number *expected = naive(signal, filter, rank, origin, dims);
    for (dim_t i = 0; i < count_of(dims); i++) expected[i] = rounded(type, expected[i]);
    EXPECT_ARRAY(result, type, dims, expected, (type == f16 ? 2 : 200) * epsilon_of(type));
}

static void check(af_dtype type, int rank, Dims dims, Dims taps, af_conv_mode mode,
                  af_conv_domain domain) {
    double low = is_floating_type(type) ? -1 : 0, high = is_floating_type(type) ? 1 : 20;
    af_array signal = random_array(type, dims, low, high),
             filter = random_array(type, taps, low, high);
    af_array result = CALL((rank == 1   ? af_convolve1
                            : rank == 2 ? af_convolve2
                                        : af_convolve3),
                           signal, filter, mode, domain);
    expect_convolution(result, signal, filter, rank, mode);
}

static const struct {
    int rank;
    Dims dims, taps;
} shapes[] = {
    {1, DIMS(9, 2), DIMS(4, 1, 3)}, // every signal with every filter
    {2, DIMS(7, 6, 2), DIMS(3, 2)},
    {1, DIMS(70, 3, 1, 2), DIMS(5, 3, 1, 2)},
    {1, DIMS(5), DIMS(12, 2)}, // the filter is the longer
    {1, DIMS(1, 4), DIMS(1)},
    {2, DIMS(75, 37), DIMS(4, 5, 2)},
    {2, DIMS(530, 33), DIMS(2, 2)}, // several tiles each way
    {2, DIMS(9, 2, 1, 2), DIMS(2, 7, 3, 2)},
    {2, DIMS(1, 40), DIMS(1, 3)},
    {3, DIMS(1, 1, 9, 2), DIMS(1, 1, 4)},
    {2, DIMS(1, 9, 1, 2), DIMS(1, 4, 3)},
    {3, DIMS(6, 5, 4, 2), DIMS(3, 4, 2)},
    {3, DIMS(3, 4, 2), DIMS(2, 2, 5, 3)},
    {2, DIMS(3, 70), DIMS(2, 5, 2)}, // short columns
    {1, DIMS(3, 70, 2), DIMS(4)},
    {3, DIMS(1, 70, 3), DIMS(2, 3, 2)},
};

Test(convolve, direct_sums_in_every_shape) {
    for (int s = 0; s < LENGTH(shapes); s++) {
        for (af_conv_mode mode = 0; mode <= AF_CONV_EXPAND; mode++) {
            check(s % 2 ? f64 : f32, shapes[s].rank, shapes[s].dims, shapes[s].taps, mode,
                  AF_CONV_SPATIAL);
        }
        if (at_full_size())
            check(s % 2 ? c32 : c64, shapes[s].rank, shapes[s].dims, shapes[s].taps,
                  AF_CONV_DEFAULT, AF_CONV_SPATIAL);
    }
}

Test(convolve, spectra_in_every_shape) {
    for (int s = 0; s < (active_backend() == AF_BACKEND_OPENCL ? 2 : LENGTH(shapes)); s++) {
        for (af_conv_mode mode = 0; mode <= AF_CONV_EXPAND; mode++) {
            check(f32, shapes[s].rank, shapes[s].dims, shapes[s].taps, mode, AF_CONV_FREQ);
        }
    }
}

Test(convolve, long_signals_go_in_blocks) {
    check(f32, 1, DIMS(4500, 2), DIMS(20), AF_CONV_DEFAULT, AF_CONV_FREQ);
    if (!at_full_size()) return;
    check(c64, 1, DIMS(7), DIMS(4100, 1, 2), AF_CONV_EXPAND, AF_CONV_FREQ);
    check(f64, 1, DIMS(5000), DIMS(9, 2), AF_CONV_EXPAND, AF_CONV_FREQ);
    check(f64, 1, DIMS(2000), DIMS(700), AF_CONV_DEFAULT, AF_CONV_AUTO);
}

static void expect_same_as_f64(af_array result, af_array wide) {
    double differences, unused;
    af_array expected = CALL(af_cast, wide, type_of(result));
    OK(af_count_all(&differences, &unused, CALL(af_neq, result, expected, false)));
    cr_expect_eq(differences, 0);
}

// f64 is never cut into strips.
Test(convolve, large_signals_of_integers_go_in_strips) {
    const Dims dims[] = {DIMS(501, 803), DIMS(400003), DIMS(200, 200, 11)};
    for (int s = 0; s < LENGTH(dims); s++) {
        af_array signal = random_array(s32, dims[s], 0, 100), wide = CALL(af_cast, signal, f64);
        af_array filter = random_array(s32, s == 1 ? DIMS(6) : DIMS(3, 4), 0, 9);
        af_array taps = VECTOR(s32, 1, 2, 3, 4);
        expect_same_as_f64(CALL(af_fir, taps, signal), CALL(af_fir, taps, wide));
        for (af_conv_mode mode = 0; mode <= AF_CONV_EXPAND; mode++) {
            expect_same_as_f64(CALL(af_convolve2, signal, filter, mode, AF_CONV_AUTO),
                               CALL(af_convolve2, wide, filter, mode, AF_CONV_SPATIAL));
            if (s == 1) continue;
            expect_same_as_f64(CALL(af_convolve2_sep, taps, taps, signal, mode),
                               CALL(af_convolve2_sep, taps, taps, wide, mode));
        }
    }
}

Test(convolve, bytes_need_little_more_room_than_their_own) {
    af_array image = filled(u8, DIMS(2000, 2000), 1), filter = filled(u8, DIMS(31, 31), 1);
    OK(af_eval(image) || afx_mem_reset_peaks(0));
    OK(af_eval(CALL(af_convolve2, image, filter, AF_CONV_DEFAULT, AF_CONV_AUTO)));
    size_t peak;
    OK(afx_mem_statistic(&peak, 0, AFX_MEM_PEAK_LIVE));
    cr_expect_lt(peak, 4 * 2 * 2000 * 2000);
}

Test(convolve, every_type_keeps_itself) {
    EACH_TESTED_TYPE (type, c32, u8) {
        for (af_conv_domain domain = 0; domain <= (at_full_size() ? AF_CONV_FREQ : AF_CONV_AUTO);
             domain++) {
            check(type, 2, DIMS(7, 6, 2), DIMS(3, 2), AF_CONV_EXPAND, domain);
        }
    }
}

Test(convolve, wide_integers_are_exact) {
    af_array signal = VECTOR(s64, 4052555153018976267LL, -1);
    EXPECT_VECTOR(CALL(af_convolve1, signal, VECTOR(s64, 1, 2), AF_CONV_EXPAND, AF_CONV_AUTO), s64,
                  4052555153018976267LL, 8105110306037952533LL, -2);
    if (!at_full_size()) return;
    EXPECT_VECTOR(CALL(af_fir, VECTOR(f32, 1), VECTOR(s32, 16777217)), s32, 16777217);
    EXPECT_VECTOR(CALL(af_fir, VECTOR(c32, I), VECTOR(f32, 2)), c32, 2 * I);
}

Test(convolve, only_the_plain_functions_lower_the_rank) {
    af_array line = random_array(f32, DIMS(6), -1, 1),
             block = random_array(f32, DIMS(3, 2, 2), -1, 1);
    expect_convolution(CALL(af_convolve3, line, block, AF_CONV_DEFAULT, AF_CONV_AUTO), line, block,
                       1, 0);
    if (!at_full_size()) return;
    expect_convolution(CALL(af_fft_convolve1, line, block, AF_CONV_DEFAULT), line, block, 1, 0);
    expect_convolution(CALL(af_fft_convolve2, line, block, AF_CONV_DEFAULT), line, block, 2, 0);
    expect_convolution(CALL(af_fft_convolve3, line, block, AF_CONV_DEFAULT), line, block, 3, 0);
}

Test(convolve, separable_equals_the_outer_product) {
    const Dims sizes[] = {DIMS(9, 7, 2, 2), DIMS(1, 3), DIMS(530, 35)};
    EACH_TESTED_TYPE (type, f32) {
        if (type == f16) continue;
        af_array column = random_array(type, DIMS(4), 0, 3),
                 row = random_array(type, DIMS(1, 3), 0, 3);
        af_array both = CALL(af_mul, column, row, true);
        for (int s = 0; s < (type == f32 ? 3 : 2); s++) {
            af_array signal = random_array(type, sizes[s], 0, 9);
            for (af_conv_mode mode = 0; mode <= AF_CONV_EXPAND; mode++) {
                expect_convolution(CALL(af_convolve2_sep, column, row, signal, mode), signal, both,
                                   2, mode);
            }
        }
    }
}

Test(convolve, fir_is_causal) {
    af_array b = random_array(f32, DIMS(5, 2), -1, 1), x = random_array(f32, DIMS(40), -1, 1);
    EXPECT_ARRAY(CALL(af_fir, b, x), f32, DIMS(40, 2), naive(x, b, 1, (Dims){{0}}, DIMS(40, 2)),
                 1e-5);
}

// The defining equation says that a convolved with y is b convolved with x.
Test(convolve, iir_solves_its_equation) {
    const Dims dims = DIMS(50, 2, 3), zero = {{0}};
    const Dims denominators[] = {DIMS(4), DIMS(2, 2, 3), DIMS(1, 1, 3), DIMS(60, 2)};
    EACH_TESTED_TYPE (type, f32, c32) {
        if (!is_floating_type(type) || type == f16) continue;
        for (int f = 0; f < LENGTH(denominators); f++) {
            Number *values = random_numbers(type, count_of(denominators[f]), -0.1, 0.1);
            for (dim_t i = 0; i < count_of(denominators[f]); i += denominators[f].n[0])
                values[i] += 2;
            af_array a = make(type, denominators[f], values),
                     b = random_array(type, DIMS(3), -1, 1);
            af_array x = random_array(type, dims, -1, 1), y = CALL(af_iir, b, a, x);
            cr_assert(type_of(y) == type && count_of(dims_of(y)) == count_of(dims));
            EXPECT_ARRAY(make(type, dims, naive(y, a, 1, zero, dims)), type, dims,
                         naive(x, b, 1, zero, dims), 50 * epsilon_of(type));
        }
    }
}

Test(convolve, explains_bad_arguments) {
    af_array out = NULL, two = filled(f32, DIMS(4, 2), 1), three = filled(f32, DIMS(4, 3), 1);
    af_array line = filled(f32, DIMS(4), 1);
    FAILS(AF_ERR_ARG, af_convolve1(&out, two, three, 0, 0), "4x2 and the filter is 4x3");
    FAILS(AF_ERR_ARG, af_convolve2(&out, two, three, 2, 0), "mode is 2");
    FAILS(AF_ERR_ARG, af_convolve2(&out, two, three, 0, 3), "domain is 3");
    FAILS(AF_ERR_ARG, af_convolve2_sep(&out, two, line, three, 0), "col_filter is 4x2");
    FAILS(AF_ERR_ARG, af_convolve2_sep(&out, line, line, line, 0), "2 dimensions");
    FAILS(AF_ERR_ARG, af_iir(&out, two, three, line), "b is 4x2 and a is 4x3");
    FAILS(AF_ERR_ARG, af_iir(&out, line, filled(f64, DIMS(2), 1), line), "one type");
    cr_expect_null(out);
}

FORM(convolve1, af_convolve1(out, in[0], in[1], AF_CONV_DEFAULT, AF_CONV_AUTO))
FORM(convolve2, af_convolve2(out, in[0], in[1], AF_CONV_EXPAND, AF_CONV_AUTO))
FORM(convolve3, af_convolve3(out, in[0], in[1], AF_CONV_DEFAULT, AF_CONV_SPATIAL))
FORM(convolve2_sep, af_convolve2_sep(out, in[0], in[1], in[2], AF_CONV_DEFAULT))
FORM(fir, af_fir(out, in[0], in[1]))
FORM(iir, af_iir(out, in[0], in[1], in[2]))
FORM(fft_convolve1, af_fft_convolve1(out, in[0], in[1], AF_CONV_DEFAULT))
FORM(fft_convolve2, af_fft_convolve2(out, in[0], in[1], AF_CONV_EXPAND))
FORM(fft_convolve3, af_fft_convolve3(out, in[0], in[1], AF_CONV_DEFAULT))

Test(convolve, takes_every_form) {
    const FormCase cases[] = {
        {FORM_OF(convolve1), {SOME(f32, 9, 3), SOME(f32, 4, 3)}},
        {FORM_OF(convolve2), {SOME(f32, 6, 5, 2), SOME(f32, 3, 2)}},
        {FORM_OF(convolve3), {SOME(c32, 5, 4, 3), SOME(c32, 2, 3, 2, 2)}},
        {FORM_OF(convolve2_sep), {SOME(f32, 1, 3), SOME(f32, 4), SOME(f32, 6, 5, 2)}},
        {FORM_OF(fir), {SOME(f32, 3, 2), SOME(f32, 9, 2)}},
        {FORM_OF(iir), {SOME(f32, 3, 2), SOME(f32, 3, 2), SOME(f32, 6, 2)}},
        {FORM_OF(fft_convolve1), {SOME(f32, 9, 2), SOME(f32, 4, 1, 3)}},
        {FORM_OF(fft_convolve2), {SOME(c32, 6, 5), SOME(c32, 3, 2)}},
        {FORM_OF(fft_convolve3), {SOME(f64, 5, 4, 3), SOME(f64, 2, 3, 2)}},
    };
    check_forms(cases, at_full_size() ? LENGTH(cases) : 7);
}
