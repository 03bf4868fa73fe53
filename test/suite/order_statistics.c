// Searching sorted vectors, and quantiles.
#include "support/forms.h"

SUITE(order_statistics);

static int ascending(const void *a, const void *b) {
    long double x = creall(*(const Number *)a), y = creall(*(const Number *)b);
    return (x > y) - (x < y);
}

static void check_search(af_dtype type, dim_t length, Dims dims) {
    Number *sorted = random_numbers(type, length, 2, 60);
    Number *values = random_numbers(type, count_of(dims), 0, 62);
    Number *counts = scratch((size_t)count_of(dims) * sizeof *counts);
    qsort(sorted, (size_t)length, sizeof *sorted, ascending);
    if (length) values[0] = sorted[length / 2];
    for (afx_side side = AFX_SIDE_LEFT; side <= AFX_SIDE_RIGHT; side++) {
        for (dim_t i = 0; i < count_of(dims); i++) {
            dim_t k = 0;
            while (k < length && ascending(sorted + k, values + i) < (int)side) k++;
            counts[i] = k;
        }
        EXPECT_ARRAY(CALL(afx_search_sorted, make(type, DIMS(length), sorted),
                          make(type, dims, values), side),
                     u32, dims, counts, 0);
    }
}

Test(order_statistics, a_search_counts_what_goes_before) {
    EACH_TESTED_TYPE (type, f32) {
        if (!is_complex_type(type) && type != b8) check_search(type, 100, DIMS(13, 11));
    }
    for (dim_t length = 0; length < 10; length++) check_search(f32, length, DIMS(70));
}

Test(order_statistics, a_search_puts_nan_last_and_equates_the_zeros) {
    af_array sorted = VECTOR(f32, -INFINITY, -0.0, 0, INFINITY, NAN, NAN), out;
    af_array values = VECTOR(f32, NAN, 0, -0.0, INFINITY, -INFINITY);
    EXPECT_VECTOR(CALL(afx_search_sorted, sorted, values, AFX_SIDE_LEFT), u32, 4, 1, 1, 3, 0);
    EXPECT_VECTOR(CALL(afx_search_sorted, sorted, values, AFX_SIDE_RIGHT), u32, 6, 3, 3, 4, 1);
    FAILS(AF_ERR_ARG, afx_search_sorted(&out, filled(f32, DIMS(2, 2), 1), values, AFX_SIDE_LEFT),
          "sorted is 2x2");
}

Test(order_statistics, a_search_compares_two_types_exactly) {
    if (!at_full_size()) return;
    af_array odd = VECTOR(s32, -1, 16777216, 16777217);
    EXPECT_VECTOR(CALL(afx_search_sorted, odd, VECTOR(f32, 16777216, -0.5), AFX_SIDE_RIGHT), u32, 2,
                  1);
    EXPECT_VECTOR(CALL(afx_search_sorted, odd, VECTOR(u32, 0, 4e9), AFX_SIDE_LEFT), u32, 1, 3);
    EXPECT_VECTOR(CALL(afx_search_sorted, VECTOR(s64, 0x1p60L, 0x1p60L + 1),
                       VECTOR(s64, 0x1p60L + 1), AFX_SIDE_LEFT),
                  u32, 1);
}

#define FRACTIONS(...)                                                                             \
    LENGTH(((double[]){__VA_ARGS__})), (double[]) { __VA_ARGS__ }

static af_array linear(af_array a, int count, const double *q, afx_nan_policy policy) {
    return CALL(afx_quantile, a, (unsigned)count, q, 0, AFX_QUANTILE_LINEAR, policy);
}

// From numpy.quantile.
Test(order_statistics, each_method_of_quantile_is_numpys) {
    static const Number expected[][5] = {
        {15, 1, 5.5, 30, 80},         // linear
        {10, 1, 4, 20, 80},           // lower
        {20, 1, 10, 40, 80},          // higher
        {10, 1, 4, 40, 80},           // nearest
        {15, 1, 7, 30, 80},           // midpoint
        {10, 1, 4, 40, 80},           // inverted_cdf
        {15, 1, 4, 40, 80},           // averaged_inverted_cdf
        {10, 1, 4, 20, 80},           // closest_observation
        {10, 1, 2.5, 24, 80},         // interpolated_inverted_cdf
        {15, 1, 4, 34, 80},           // hazen
        {15, 1, 3.25, 38, 80},        // weibull
        {15, 1, 3.75, 35.333333, 80}, // median_unbiased
        {15, 1, 3.8125, 35, 80},      // normal_unbiased
    };
    af_array a = VECTOR(f32, 40, 1, 80, 4, 20, 10);
    for (afx_quantile_method method = 0; (int)method < LENGTH(expected); method++) {
        EXPECT_ARRAY(
            CALL(afx_quantile, a, FRACTIONS(0.5, 0, 0.25, 0.7, 1), 0, method, AFX_NAN_PROPAGATE),
            f32, DIMS(5), expected[method], 1e-6);
    }
}

// Every so many elements are NaN, where `gap` is not 0.
static void check_quantiles(af_dtype type, Dims dims, int dim, int count, const double *q,
                            dim_t gap) {
    Number *values = random_numbers(type, count_of(dims), 0, 100);
    for (dim_t i = 0; gap && i < count_of(dims); i += gap) values[i] = NAN;
    Dims result = dims;
    result.n[dim] = count;
    Number *expected = scratch((size_t)count_of(result) * sizeof *expected);
    Number *line = scratch((size_t)(dims.n[dim] + 1) * sizeof *line);
    for (dim_t i = 0; i < count_of(result); i++) {
        Dims at = coordinates_of(result, i);
        double fraction = q[at.n[dim]];
        dim_t n = 0;
        for (at.n[dim] = 0; at.n[dim] < dims.n[dim]; at.n[dim]++)
            n += !isnan(creall(line[n] = values[position_of(dims, at)]));
        qsort(line, (size_t)n, sizeof *line, ascending);
        double rank = fraction * (double)(n - 1);
        Number low = line[(dim_t)floor(rank)];
        expected[i] = low + (rank - floor(rank)) * (line[(dim_t)ceil(rank)] - low);
    }
    af_dtype result_type = is_floating_type(type) ? type : f64;
    EXPECT_ARRAY(CALL(afx_quantile, make(type, dims, values), (unsigned)count, q, dim,
                      AFX_QUANTILE_LINEAR, gap ? AFX_NAN_OMIT : AFX_NAN_PROPAGATE),
                 result_type, result, expected, 2 * epsilon_of(result_type));
}

Test(order_statistics, quantiles_go_along_any_dimension_in_every_type) {
    check_quantiles(f32, DIMS(5, 12, 3), 1, FRACTIONS(0.9, 0.3), 7);
    if (!at_full_size()) return;
    EACH_TYPE (type) {
        if (is_complex_type(type)) continue;
        check_quantiles(type, DIMS(300, 3), 0, FRACTIONS(0.37), 0);
        check_quantiles(type, DIMS(3, 2, 30, 2), 2, FRACTIONS(1, 0.37, 0), 0);
    }
    check_quantiles(f32, DIMS(1, 4), 0, FRACTIONS(0.2, 1), 0);
    check_quantiles(f32, DIMS(2, 4), 0, FRACTIONS(1), 0);
    check_quantiles(f32, DIMS(140001), 0, FRACTIONS(1, 0, 0.999), 0);
    check_quantiles(f64, DIMS(140001), 0, FRACTIONS(1, 0.25), 11);
}

Test(order_statistics, quantiles_meet_nan_and_infinity) {
    af_array a = make(f32, DIMS(3, 3), NUMBERS(1, NAN, 3, 6, 4, 5, NAN, NAN, NAN));
    EXPECT_ARRAY(linear(a, FRACTIONS(0, 0.75), AFX_NAN_PROPAGATE), f32, DIMS(2, 3),
                 NUMBERS(NAN, NAN, 4, 5.5, NAN, NAN), 0);
    EXPECT_ARRAY(linear(a, FRACTIONS(1, 0.75), AFX_NAN_OMIT), f32, DIMS(2, 3),
                 NUMBERS(3, 2.5, 6, 5.5, NAN, NAN), 0);
    a = VECTOR(f32, -0x1p127, 0x1p127, INFINITY);
    EXPECT_VECTOR(linear(a, FRACTIONS(0.25, 0.5, 0.75, 1), AFX_NAN_PROPAGATE), f32, 0, 0x1p127,
                  INFINITY, INFINITY);
}

Test(order_statistics, a_quantile_that_is_an_element_keeps_its_type) {
    if (!at_full_size()) return;
    af_array a = VECTOR(s64, 0x1p60L + 1, 3), out;
    EXPECT_VECTOR(CALL(afx_quantile, a, FRACTIONS(0.1), 0, AFX_QUANTILE_HIGHER, AFX_NAN_OMIT), s64,
                  0x1p60L + 1);
    cr_expect_eq(count_of(dims_of(linear(a, 0, NULL, AFX_NAN_OMIT))), 0);
    FAILS(AF_ERR_ARG, afx_quantile(&out, a, FRACTIONS(0, 50), 0, 0, 0), "q[1] is 50");
    FAILS(AF_ERR_ARG, afx_quantile(&out, a, FRACTIONS(NAN), 0, 0, 0), "q[0] is nan");
    FAILS(AF_ERR_ARG, afx_quantile(&out, make(f32, DIMS(0), NULL), FRACTIONS(0), 0, 0, 0),
          "no quantiles");
}

FORM(search, afx_search_sorted(out, in[0], in[1], AFX_SIDE_RIGHT))
FORM(quantile, afx_quantile(out, in[0], FRACTIONS(0.3, 0.8), 1, AFX_QUANTILE_LINEAR, AFX_NAN_OMIT))

Test(order_statistics, take_every_form_of_array) {
    if (!at_full_size()) return;
    const FormCase cases[] = {
        {FORM_OF(search), {{f32, DIMS(4), .values = NUMBERS(2, 3, 5, 7)}, SOME(f32, 4, 6)}},
        {FORM_OF(quantile), {SOME(f32, 4, 6, 2)}},
    };
    check_forms(cases, LENGTH(cases));
}
