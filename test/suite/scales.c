// Statistics, norms, solvers and distances at every scale of their type, against long double.
#include "support/matrices.h"
#include "support/ranges.h"

SUITE(scales);

// Statistics

static double real, imag;

#define NUMBER_FROM(function, ...) (function(&real, &imag, __VA_ARGS__) ? NAN : real)

// `w` may be null.
static long double mean_of(const Number *x, const Number *w, int count) {
    long double total = 0, weight = 0;
    for (int i = 0; i < count; i++)
        total += creall(x[i] * (w ? w[i] : 1)), weight += w ? creall(w[i]) : 1;
    return total / weight;
}

static long double covariance_of(const Number *x, const Number *y, const Number *w, int count) {
    Number *products = scratch(count * sizeof *products);
    long double x_mean = mean_of(x, w, count), y_mean = mean_of(y, w, count);
    for (int i = 0; i < count; i++) products[i] = (x[i] - x_mean) * (y[i] - y_mean);
    return mean_of(products, w, count);
}

Test(scales, each_column_of_statistics_has_its_own) {
    enum { ROWS = 50, MOST_COLUMNS = 40 };
    EACH_REAL_TYPE (type) {
        Number *x = scratch(ROWS * MOST_COLUMNS * sizeof *x);
        int columns = 0;
        EACH_SCALE (type, scale)
            for (int both_signs = 0; both_signs < 2; both_signs++) {
                memcpy(x + ROWS * columns++,
                       scaled_numbers(type, ROWS, both_signs ? -1.9 : 1.5, 1.9, scale),
                       ROWS * sizeof *x);
            }
        af_array a = make(type, DIMS(ROWS, columns), x);
        const Number *means = values_of(CALL(af_mean, a, 0));
        const Number *variances = values_of(CALL(af_var_v2, a, AF_VARIANCE_POPULATION, 0));
        const Number *deviations = values_of(CALL(af_stdev, a, 0));
        for (int j = 0; j < columns; j++, x += ROWS) {
            long double variance = covariance_of(x, x, NULL, ROWS);
            if (j % 2 == 0) EXPECT_WITHIN(type, means[j], mean_of(x, NULL, ROWS), 4);
            EXPECT_WITHIN(type, variances[j], variance, 8);
            EXPECT_WITHIN(type, deviations[j], sqrtl(variance), 8);
        }
    }
}

Test(scales, of_two_samples_may_differ) {
    enum { COUNT = 20 };
    bool cpu = active_backend() == AF_BACKEND_CPU;
    EACH_REAL_TYPE (type)
        EACH_SCALE (type, first)
            EACH_SCALE (type, second) {
                if (!cpu && (ilogbl(first) + ilogbl(second)) % 5) continue;
                Number *x = scaled_numbers(type, COUNT, 0.1, 1.9, first), y[COUNT];
                for (int i = 0; i < COUNT; i++)
                    y[i] = rounded(type, (x[i] / first + i % 3) / 2 * second);
                af_array a = make(type, DIMS(COUNT), x), b = make(type, DIMS(COUNT), y);
                long double xy = covariance_of(x, y, NULL, COUNT),
                            xx = covariance_of(x, x, NULL, COUNT);
                EXPECT_WITHIN(type, *values_of(CALL(af_cov_v2, a, b, AF_VARIANCE_POPULATION)), xy,
                              16);
                EXPECT_WITHIN(type, NUMBER_FROM(af_corrcoef, a, b),
                              xy / sqrtl(xx * covariance_of(y, y, NULL, COUNT)), 16);
                EXPECT_WITHIN(type, *values_of(CALL(af_mean_weighted, a, b, 0)),
                              mean_of(x, y, COUNT), 8);
                EXPECT_WITHIN(type, *values_of(CALL(af_var_weighted, a, b, 0)),
                              covariance_of(x, x, y, COUNT), 16);
            }
}

Test(scales, statistics_that_are_known_exactly) {
    cr_expect_eq(NUMBER_FROM(af_corrcoef, VECTOR(f32, 1e20, 2e20, 4e20), VECTOR(f32, 1, 2, 4)), 1);
    EXPECT_WITHIN(f32, *values_of(CALL(af_stdev, VECTOR(f32, 1e20, -1e20), 0)), 1e20, 2);
    EXPECT_WITHIN(f32, NUMBER_FROM(af_var_all, VECTOR(f32, 0x1p100, -0x1p100), false), 0x1p200, 0);
    if (active_backend() != AF_BACKEND_CPU) return;
    for (int i = 0; i < 50; i++) {
        af_array x = random_array(f64, DIMS(7), -1, 1);
        cr_expect_leq(NUMBER_FROM(af_corrcoef, x, CALL(af_mul, x, VECTOR(f64, 3.3), true)), 1);
    }
    af_array stamps = VECTOR(s64, 1700000000000000001, 1700000000000000003);
    EXPECT_VECTOR(CALL(af_stdev, stamps, 0), f64, 1);
    EXPECT_VECTOR(CALL(af_median, VECTOR(f32, FLT_MAX, FLT_MAX), 0), f32, FLT_MAX);
    EXPECT_VECTOR(CALL(af_median, VECTOR(f32, FLT_TRUE_MIN, FLT_TRUE_MIN), 0), f32, FLT_TRUE_MIN);
    EXPECT_VECTOR(CALL(af_median, VECTOR(f16, 0x1p-24, 0x1p-24), 0), f16, 0x1p-24);
    EXPECT_VECTOR(CALL(af_median, VECTOR(s32, -2000000001, 2000000003), 0), f32, 1);
    cr_expect_eq(NUMBER_FROM(af_median_all, VECTOR(f64, DBL_TRUE_MIN, DBL_TRUE_MIN)), DBL_TRUE_MIN);
    EXPECT_VECTOR(CALL(af_mean, VECTOR(c64, DBL_MAX + 2 * I, DBL_MAX), 0), c64, DBL_MAX + I);
    EXPECT_VECTOR(CALL(af_mean, VECTOR(f64, INFINITY, -DBL_MAX, -DBL_MAX), 0), f64, INFINITY);
}

Test(scales, a_value_of_no_weight_is_left_out) {
    EACH_REAL_TYPE (type) {
        af_array x = VECTOR(type, NAN, 1, INFINITY, 3, FLT_MAX), w = VECTOR(type, 0, 1, 0, 1, 0);
        EXPECT_VECTOR(CALL(af_mean_weighted, x, w, 0), type, 2);
        EXPECT_VECTOR(CALL(af_var_weighted, x, w, 0), type, 1);
    }
}

Test(scales, totals_on_the_host_have_the_range_of_a_double) {
    cr_expect_eq(NUMBER_FROM(af_sum_all, filled(u8, DIMS(6000, 6000), 200)), 7.2e9);
    cr_expect_eq(NUMBER_FROM(af_sum_all, VECTOR(f32, 0x1p127, 0x1p127)), 0x1p128);
    if (active_backend() != AF_BACKEND_CPU) return;
    cr_expect_eq(NUMBER_FROM(af_sum_all, filled(s16, DIMS(70000), -32768)), -32768.0 * 70000);
    cr_expect_eq(NUMBER_FROM(af_sum_nan_all, VECTOR(s32, 2e9, 2e9), 0), 4e9);
    cr_expect_eq(NUMBER_FROM(af_sum_all, VECTOR(s64, -9e18, -9e18)), -1.8e19);
    cr_expect_eq(NUMBER_FROM(af_sum_all, VECTOR(s64, 9e18, -5, 9e18, -9e18, -9e18)), -5);
    cr_expect_eq(NUMBER_FROM(af_sum_all, VECTOR(u64, 1.8e19, 1.8e19)), 3.6e19);
    cr_expect_eq(NUMBER_FROM(af_sum_all, VECTOR(f64, 1e308, 1e308, -1e308)), 1e308);
    cr_expect_eq(NUMBER_FROM(af_product_all, filled(u8, DIMS(40), 2)), 0x1p40);
    cr_expect_eq(NUMBER_FROM(af_product_all, CALL(af_range, 1, &(dim_t){9999}, 0, s32)), 0);
    cr_expect_eq(NUMBER_FROM(af_product_all, filled(f32, DIMS(200), 0.5)), 0x1p-200);
    af_array swings = CALL(
        af_tile, VECTOR(f64, -0x1p1000, 0x1p-1000, 0x1p-1074, 0x1p1023, 0x1p51, 1), 333, 1, 1, 1);
    cr_expect_eq(NUMBER_FROM(af_product_all, swings), -1);
    af_array large = VECTOR(f32, 0x1p100), half = VECTOR(f16, 300);
    cr_expect_eq(NUMBER_FROM(af_dot_all, large, large, AF_MAT_NONE, AF_MAT_NONE), 0x1p200);
    cr_expect_eq(NUMBER_FROM(af_dot_all, half, half, AF_MAT_NONE, AF_MAT_NONE), 90000);
}

// Norms

static long double length_of(const Number *x, int count, double p) {
    long double total = 0, unit = cabsl(x[0]);
    for (int i = 0; i < count; i++) total += powl(cabsl(x[i]) / unit, p);
    return unit * powl(total, 1 / (long double)p);
}

static double norm_of(af_array a, af_norm_type type, double p, double q) {
    OK(af_norm(&real, a, type, p, q));
    return real;
}

Test(scales, of_norms) {
    enum { ROWS = 5, COLUMNS = 3 };
    const double powers[] = {2, 1, 3, -2, 0.5, 100};
    int count = active_backend() == AF_BACKEND_CPU ? LENGTH(powers) : 1;
    EACH_TESTED_TYPE (type, f32) {
        if (!is_floating_type(type) || type == f16) continue;
        EACH_SCALE (type, scale)
            for (int i = 0; i < count * count; i++) {
                double p = powers[i % count], q = powers[i / count];
                Number *x = scaled_numbers(type, ROWS * COLUMNS, 0.1, 1.9, scale), lengths[COLUMNS];
                for (int k = 0; k < ROWS; k++) x[k] = rounded(type, x[k] / 8);
                for (int j = 0; j < COLUMNS; j++) lengths[j] = length_of(x + j * ROWS, ROWS, p);
                af_array a = make(type, DIMS(ROWS, COLUMNS), x);
                long double whole = length_of(x, ROWS * COLUMNS, p),
                            both = length_of(lengths, COLUMNS, q);
                // The reciprocal of a power is rounded, which costs more the further a sum is
                // from 1.
                double roundings = p == 3 || q == 3 || p == 100 || q == 100 ? 256 : 16;
                EXPECT_WITHIN(type, norm_of(a, AF_NORM_VECTOR_P, p, 0), whole, roundings);
                EXPECT_WITHIN(type, norm_of(a, AF_NORM_MATRIX_L_PQ, p, q), both, roundings);
            }
    }
    cr_expect(isnan(norm_of(VECTOR(f32, 1, NAN), AF_NORM_VECTOR_P, -INFINITY, 0)));
}

// Solvers

Test(scales, a_line_fits_timestamps) {
    enum { COUNT = 60 };
    Matrix a = zero_matrix(COUNT, 3), b = zero_matrix(COUNT, 1);
    for (int i = 0; i < COUNT; i++)
        AT(a, i, 0) = 1, AT(a, i, 1) = AT(a, i, 2) = 1.7e9 + i, b.at[i] = 3 + 0.5 * i;
    for (int columns = 2; columns <= 3; columns++) {
        a.columns = columns;
        const Number *x =
            values_of(CALL(af_solve, array_of(f64, a), array_of(f64, b), AF_MAT_NONE));
        for (int j = 1; j < columns; j++)
            cr_expect_float_eq((double)creall(x[j]), 0.5 / (columns - 1), 1e-6);
        cr_expect_float_eq((double)creall(x[0]), 3 - 0.85e9, 1e3);
    }
}

// A well conditioned matrix and its solution, with every other row and column scaled.
static void check_solution(af_dtype type, int rows, int columns, long double all,
                           long double row_scale, long double column_scale) {
    Matrix a = random_matrix(type, rows, columns), x = random_matrix(type, columns, 1);
    for (int j = 0; j < rows || j < columns; j++) AT(a, (j + 1) % rows, j % columns) = 8;
    if (rows < columns)
        x = matrix_product(matrix_after(a, AF_MAT_CTRANS), random_matrix(type, rows, 1));
    Matrix b = matrix_product(a, x);
    long double most = 8;
    for (int i = 0; i < rows; i++) most = fmaxl(most, cabsl(b.at[i]));
    for (int i = 0; i < rows; i++) {
        long double factor = all / most * 1.9 * (i % 2 ? row_scale : 1 / row_scale);
        b.at[i] *= factor;
        for (int j = 0; j < columns; j++)
            AT(a, i, j) *= factor * (j % 2 ? column_scale : 1 / column_scale);
    }
    const Number *found =
        values_of(CALL(af_solve, array_of(type, a), array_of(type, b), AF_MAT_NONE));
    long double bound = 16 * most * (epsilon_of(type) + most * least_step(type) / all);
    for (int j = 0; j < columns; j++) {
        Number unscaled = found[j] * (j % 2 ? column_scale : 1 / column_scale);
        if (cabsl(unscaled - x.at[j]) <= bound) continue;
        cr_expect_fail("%dx%d %s at %Lg, rows %Lg, columns %Lg: %Lg, not %Lg", rows, columns,
                       name_of(type), all, row_scale, column_scale, creall(unscaled),
                       creall(x.at[j]));
        return;
    }
}

Test(scales, of_systems_and_their_rows_and_columns) {
    const int shapes[][2] = {{4, 4}, {9, 4}, {4, 9}, {25, 25}};
    bool cpu = active_backend() == AF_BACKEND_CPU;
    EACH_MATRIX_TYPE(type) EACH_SCALE (type, scale) for (int i = 0; i < (cpu ? 4 : 2); i++) {
        int rows = shapes[i][0], columns = shapes[i][1];
        if (!cpu && type != f32) continue;
        check_solution(type, rows, columns, scale, 1, 1);
        if (abs(ilogbl(scale)) > most_exponent(type) - 20) continue;
        if (rows <= columns) check_solution(type, rows, columns, 1, scale, 1);
        if (rows >= columns) check_solution(type, rows, columns, 1, 1, scale);
    }
}

Test(scales, a_large_row_does_not_win_the_pivot) {
    EACH_REAL_TYPE (type) {
        af_array a = make(type, DIMS(2, 2), NUMBERS(2, 1, 0x1p80, 1));
        EXPECT_ARRAY(CALL(af_solve, a, VECTOR(type, 0x1p80, 2), AF_MAT_NONE), type, DIMS(2),
                     NUMBERS(1, 1), 1e-6);
        a = make(type, DIMS(2, 2), NUMBERS(0x1p100, 0x1p-100, 0x1p100, 0x3p-100));
        cr_expect_eq(NUMBER_FROM(af_det, a), 2);
        EXPECT_ARRAY(CALL(af_inverse, a, AF_MAT_NONE), type, DIMS(2, 2),
                     NUMBERS(0x3p-101, -0x1p-101, -0x1p99, 0x1p99), 0);
    }
    af_array a = make(f32, DIMS(2, 2), NUMBERS(0x1p127, -0x1p127, 0x1p127, 0x1p127));
    cr_expect_eq(NUMBER_FROM(af_det, a), 0x1p255);
}

Test(scales, a_pseudo_inverse_outlasts_its_singular_values) {
    EACH_REAL_TYPE (type) {
        enum { SIDE = 4 };
        long double huge = ldexpl(1, most_exponent(type));
        Number elements[SIDE * SIDE];
        for (int i = 0; i < SIDE * SIDE; i++) elements[i] = huge;
        af_array a = make(type, DIMS(SIDE, SIDE), elements);
        const Number *found = values_of(CALL(af_pinverse, a, 1e-6, AF_MAT_NONE));
        for (int i = 0; i < SIDE * SIDE; i++)
            EXPECT_WITHIN(type, found[i], 1 / huge / (SIDE * SIDE), 4);
    }
}

// Distances

// Of samples with two features, from the query.
static void expect_nearest(af_dtype type, af_match_type measure, const Number *query, int count,
                           const Number *samples, const Number *order, const Number *distances) {
    af_array positions, found;
    OK(af_nearest_neighbour(&positions, &found, make(type, DIMS(2), query),
                            make(type, DIMS(2, count), samples), 0, count, measure));
    EXPECT_ARRAY(keep(positions), u32, DIMS(count), order, 0);
    const Number *values = values_of(keep(found));
    for (int i = 0; i < count; i++) {
        if (is_floating_type(type)) EXPECT_WITHIN(type, values[i], distances[i], 4);
        else cr_expect(values[i] == distances[i], "%s: %Lg", name_of(type), creall(values[i]));
    }
}

Test(scales, integer_distances_saturate_and_keep_their_order) {
    const Number *origin = NUMBERS(0, 0), *order = NUMBERS(1, 2, 0);
    expect_nearest(u16, AF_SSD, origin, 3, NUMBERS(65535, 65535, 1000, 0, 50000, 42368), order,
                   NUMBERS(1e6, UINT32_MAX, UINT32_MAX));
    expect_nearest(s64, AF_SSD, origin, 3, NUMBERS(-9e18, 0, 3000000001, 0, 0x1p32, 0), order,
                   NUMBERS(9000000006000000001, INT64_MAX, INT64_MAX));
    if (active_backend() != AF_BACKEND_CPU) return;
    expect_nearest(s32, AF_SAD, NUMBERS(-2e9, 0), 3, NUMBERS(2e9, 2e9, 0, 7, 2e9, 0), order,
                   NUMBERS(2000000007, INT32_MAX, INT32_MAX));
    expect_nearest(u64, AF_SAD, origin, 3, NUMBERS(1.8e19, 1.8e19, 1.8e19, 1, 1e19, 1e19), order,
                   NUMBERS(18000000000000000001U, UINT64_MAX, UINT64_MAX));
}

Test(scales, of_distances) {
    const Number *origin = NUMBERS(0, 0), *order = NUMBERS(1, 2, 0);
    EACH_REAL_TYPE (type) {
        EACH_SCALE (type, s) {
            const Number *samples = NUMBERS(1.5 * s, 1.5 * s, 0, s, -s, 1.5 * s);
            expect_nearest(type, AF_SAD, origin, 3, samples, order, NUMBERS(s, 2.5 * s, 3 * s));
            expect_nearest(type, AF_SSD, origin, 3, samples, order,
                           NUMBERS(s * s, 3.25 * s * s, 4.5 * s * s));
        }
        expect_nearest(type, AF_SSD, origin, 3, NUMBERS(0x1p127, 0, 0x1p-9, 0, 1, 0), order,
                       NUMBERS(0x1p-18, 1, 0x1p254));
    }
}

Test(scales, do_not_change_a_correlation_with_a_template) {
    bool cpu = active_backend() == AF_BACKEND_CPU;
    EACH_REAL_TYPE (type)
        for (int side = 3; side < (cpu ? 40 : 4); side += 27) {
            Dims dims = DIMS(40, 36);
            Number *pixels = random_numbers(u8, count_of(dims), 0, 255), *expected = NULL;
            Number *scaled = scratch(count_of(dims) * sizeof *scaled);
            for (int step = -1; scale_at(type, step < 0 ? 0 : step) > 0; step++) {
                for (dim_t i = 0; i < count_of(dims); i++)
                    scaled[i] = pixels[i] / 128 * (step < 0 ? 1 : scale_at(type, step));
                af_array image = make(type, dims, scaled);
                af_array part =
                    CALL(af_index, image, 2, (af_seq[]){{1, side, 1}, {2, side + 1, 1}});
                af_array scores = CALL(af_match_template, image, part, AF_ZNCC);
                if (!expected) expected = values_of(scores);
                EXPECT_ARRAY(scores, type, dims, expected, type == f32 ? 1e-5 : 1e-9);
                EXPECT_WITHIN(f32, NUMBER_FROM(af_max_all, scores), 1, 8);
                cr_expect_leq(real, 1);
            }
        }
}
