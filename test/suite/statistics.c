// Means, variances, covariance and correlation, against sums in long double.
#include "support/forms.h"

SUITE(statistics);

static af_dtype result_type(af_dtype type) {
    return is_floating_type(type) ? type : size_of(type) == 8 ? f64 : f32;
}

typedef struct {
    Dims dims;
    Number *means, *covariances;
} Moments;

// Along `dim`, or over everything for -1. `weights` may be null.
static Moments moments_of(af_array x, af_array y, af_array weights, int dim, int correction) {
    Dims dims = dims_of(x), weight_dims = weights ? dims_of(weights) : DIMS(1);
    Moments m = {dim < 0 ? DIMS(1) : dims};
    if (dim >= 0) m.dims.n[dim] = 1;
    dim_t count = count_of(m.dims);
    const Number *xs = values_of(x), *ys = values_of(y), *ws = weights ? values_of(weights) : NULL;
    m.means = scratch(4 * count * sizeof(Number));
    m.covariances = m.means + count;
    Number *y_means = m.means + 2 * count, *totals = m.means + 3 * count;
    for (int pass = 0; pass < 3; pass++) {
        for (dim_t i = 0; i < count_of(dims); i++) {
            Dims at = coordinates_of(dims, i);
            dim_t k = position_of(m.dims, at);
            Number w = ws ? ws[position_of(weight_dims, at)] : 1;
            if (pass == 0) {
                totals[k] += w;
            } else if (pass == 1) {
                m.means[k] += w * xs[i] / totals[k];
                y_means[k] += w * ys[i] / totals[k];
            } else {
                m.covariances[k] +=
                    w * (xs[i] - m.means[k]) * (ys[i] - y_means[k]) / (totals[k] - correction);
            }
        }
    }
    return m;
}

static double real, imag;

#define EXPECT_NUMBER(call, expected, tolerance)                                                   \
    do {                                                                                           \
        OK(call);                                                                                  \
        Number wanted_ = (expected);                                                               \
        cr_expect(cabsl(real + imag * I - wanted_) <= (tolerance)*cabsl(wanted_),                  \
                  "%s gave %.9g, not %.9Lg", #call, real, creall(wanted_));                        \
    } while (0)

Test(statistics, along_each_dimension) {
    Dims dims = DIMS(9, 5, 4);
    af_array weights = random_array(f32, dims, 0.5, 2), mean, variance;
    EACH_TESTED_TYPE (type, f32) {
        af_array a = random_array(type, dims, 0, type == b8 ? 1.9 : 9);
        af_dtype result = result_type(type);
        double tolerance = (type == f16 ? 1 : 32) * epsilon_of(result);
        for (int dim = 0; dim < (at_full_size() ? 3 : 1); dim++) {
            Moments m = moments_of(a, a, NULL, dim, 0), sample = moments_of(a, a, NULL, dim, 1);
            EXPECT_ARRAY(CALL(af_mean, a, dim), result, m.dims, m.means, tolerance);
            EXPECT_ARRAY(CALL(af_var_v2, a, AF_VARIANCE_DEFAULT, dim), result, m.dims,
                         m.covariances, tolerance);
            EXPECT_ARRAY(CALL(af_var, a, true, dim), result, m.dims, sample.covariances, tolerance);
            if (!is_complex_type(type)) {
                for (dim_t i = 0; i < count_of(m.dims); i++) {
                    m.covariances[i] = csqrtl(m.covariances[i]);
                    sample.covariances[i] = csqrtl(sample.covariances[i]);
                }
                EXPECT_ARRAY(CALL(af_stdev, a, dim), result, m.dims, m.covariances, tolerance);
                EXPECT_ARRAY(CALL(af_stdev_v2, a, AF_VARIANCE_SAMPLE, dim), result, m.dims,
                             sample.covariances, tolerance);
            }
            m = moments_of(a, a, weights, dim, 0);
            EXPECT_ARRAY(CALL(af_mean_weighted, a, weights, dim), result, m.dims, m.means,
                         tolerance);
            EXPECT_ARRAY(CALL(af_var_weighted, a, weights, dim), type == f16 ? f32 : result, m.dims,
                         m.covariances, tolerance);
            m = moments_of(a, a, weights, dim, 1);
            OK(af_meanvar(&mean, &variance, a, weights, AF_VARIANCE_SAMPLE, dim));
            EXPECT_ARRAY(keep(mean), result, m.dims, m.means, tolerance);
            EXPECT_ARRAY(keep(variance), result, m.dims, m.covariances, tolerance);
        }
    }
}

Test(statistics, over_everything) {
    af_array weights = random_array(f32, DIMS(9, 5), 0.5, 2);
    EACH_TESTED_TYPE (type, f32) {
        af_array a = random_array(type, DIMS(9, 5), 0, type == b8 ? 1.9 : 9);
        Moments m = moments_of(a, a, NULL, -1, 0), weighted = moments_of(a, a, weights, -1, 0);
        Number sample = *moments_of(a, a, NULL, -1, 1).covariances;
        EXPECT_NUMBER(af_mean_all(&real, &imag, a), *m.means, 1e-5);
        EXPECT_NUMBER(af_mean_all_weighted(&real, &imag, a, weights), *weighted.means, 1e-5);
        EXPECT_NUMBER(af_var_all(&real, &imag, a, false), *m.covariances, 1e-5);
        EXPECT_NUMBER(af_var_all_v2(&real, &imag, a, AF_VARIANCE_SAMPLE), sample, 1e-5);
        EXPECT_NUMBER(af_var_all_weighted(&real, &imag, a, weights), *weighted.covariances, 1e-5);
        if (is_complex_type(type)) {
            FAILS(AF_ERR_TYPE, af_stdev_all(&real, &imag, a), "real type");
            continue;
        }
        EXPECT_NUMBER(af_stdev_all(&real, &imag, a), csqrtl(*m.covariances), 1e-5);
        EXPECT_NUMBER(af_stdev_all_v2(&real, &imag, a, AF_VARIANCE_SAMPLE), csqrtl(sample), 1e-5);
    }
}

// An f32 this far from zero is a whole number, and so is its rounded mean.
Test(statistics, data_far_from_zero) {
    Dims dims = DIMS(1001, 3);
    EACH_TESTED_TYPE (type, f32) {
        if (size_of(type) < 4 || is_complex_type(type)) continue;
        double origin = type == f32 ? 1e7 : 2e9;
        af_array x = random_array(type, dims, origin, origin + 3);
        af_array y = CALL(af_add, x, random_array(type, dims, 0, 3), false);
        af_array weights = random_array(f32, dims, 0, 1);
        af_array xs = CALL(af_flat, x), ys = CALL(af_flat, y);
        Moments m = moments_of(xs, ys, NULL, 0, 1);
        EXPECT_ARRAY(CALL(af_cov_v2, xs, ys, AF_VARIANCE_SAMPLE), result_type(type), m.dims,
                     m.covariances, 1e-6);
        m = moments_of(xs, ys, NULL, 0, 0);
        EXPECT_ARRAY(CALL(af_cov, xs, ys, false), result_type(type), m.dims, m.covariances, 1e-6);
        Number xx = *moments_of(x, x, NULL, -1, 0).covariances;
        Number yy = *moments_of(y, y, NULL, -1, 0).covariances;
        EXPECT_NUMBER(af_var_all(&real, &imag, x, false), xx, 1e-6);
        EXPECT_NUMBER(af_var_all_weighted(&real, &imag, x, weights),
                      *moments_of(x, x, weights, -1, 0).covariances, 1e-6);
        EXPECT_NUMBER(af_corrcoef(&real, &imag, x, y),
                      *moments_of(x, y, NULL, -1, 0).covariances / csqrtl(xx * yy), 1e-6);
    }
}

Test(statistics, long_single_precision_arrays) {
    dim_t count = at_full_size() ? 40000000 : 400000;
    af_array a = CALL(af_randu, 1, &count, f32);
    EXPECT_NUMBER(af_mean_all(&real, &imag, a), 0.5, 3 / sqrt((double)count));
    EXPECT_NUMBER(af_var_all(&real, &imag, a, false), 1.0 / 12, 4 / sqrt((double)count));
}

Test(statistics, weights_may_be_a_view_or_broadcast) {
    af_array a = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4)), out;
    af_array parent = make(f32, DIMS(3, 2), NUMBERS(0, 1, 9, 1, 2, 9));
    af_array weights = CALL(af_index, parent, 2, (af_seq[]){{0, 1, 1}, af_span});
    EXPECT_NUMBER(af_mean_all_weighted(&real, &imag, a, weights), 3.25, 0);
    EXPECT_NUMBER(af_mean_all_weighted(&real, &imag, a, VECTOR(f32, 1, 3)), 2.75, 0);
    FAILS(AF_ERR_ARG, af_mean_weighted(&out, a, parent, 0), "weights is 3x2");
    FAILS(AF_ERR_ARG, af_var_weighted(&out, a, VECTOR(s32, 1), 0), "f32 or f64");
    FAILS(AF_ERR_ARG, af_var_v2(&out, a, 3, 0), "af_var_bias");
    FAILS(AF_ERR_ARG, af_cov(&out, a, parent, true), "one shape");
}

Test(statistics, covariance_of_matrices_takes_the_mean_of_the_whole) {
    af_array x = make(f32, DIMS(2, 2), NUMBERS(1, 3, 5, 7));
    af_array y = make(f32, DIMS(2, 2), NUMBERS(0, 2, 2, 8));
    EXPECT_ARRAY(CALL(af_cov_v2, x, y, AF_VARIANCE_POPULATION), f32, DIMS(1, 2), NUMBERS(5, 7), 0);
}

Test(statistics, booleans_count_by_their_bytes) {
    af_array a = CALL(af_create_array, (const char[]){0, 1, 9, 2}, 1, &(dim_t){4}, b8);
    EXPECT_VECTOR(CALL(af_mean, a, 0), f32, 3);
    EXPECT_VECTOR(CALL(af_var_v2, a, AF_VARIANCE_POPULATION, 0), f32, 12.5);
}

Test(statistics, dim_may_arrive_as_an_int) {
    af_array a = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4)), out;
    dim_t dim = 0x7FFD00000000;
    EXPECT_ARRAY(CALL(af_mean, a, dim), f32, DIMS(1, 2), NUMBERS(1.5, 3.5), 0);
    EXPECT_ARRAY(CALL(af_median, a, dim), f32, DIMS(1, 2), NUMBERS(1.5, 3.5), 0);
    FAILS(AF_ERR_ARG, af_mean(&out, a, -1), "dim is -1");
}

#define NUMBER_FORM(name, ...)                                                                     \
    FORM(name, number_result(out, af_##name(&real, &imag, __VA_ARGS__), &real, &imag))

FORM(mean, af_mean(out, in[0], 0))
FORM(mean_weighted, af_mean_weighted(out, in[0], in[1], 0))
FORM(var, af_var(out, in[0], true, 0))
FORM(var_v2, af_var_v2(out, in[0], AF_VARIANCE_POPULATION, 1))
FORM(var_weighted, af_var_weighted(out, in[0], in[1], 0))
FORM(meanvar, af_meanvar(out, out + 1, in[0], in[1], AF_VARIANCE_SAMPLE, 0))
FORM(stdev, af_stdev(out, in[0], 0))
FORM(stdev_v2, af_stdev_v2(out, in[0], AF_VARIANCE_SAMPLE, 0))
FORM(cov, af_cov(out, in[0], in[1], true))
FORM(cov_v2, af_cov_v2(out, in[0], in[1], AF_VARIANCE_DEFAULT))
NUMBER_FORM(mean_all, in[0])
NUMBER_FORM(mean_all_weighted, in[0], in[1])
NUMBER_FORM(var_all, in[0], true)
NUMBER_FORM(var_all_v2, in[0], AF_VARIANCE_DEFAULT)
NUMBER_FORM(var_all_weighted, in[0], in[1])
NUMBER_FORM(stdev_all, in[0])
NUMBER_FORM(stdev_all_v2, in[0], AF_VARIANCE_SAMPLE)
NUMBER_FORM(corrcoef, in[0], in[1])

Test(statistics, takes_every_form_of_array) {
    const FormArgument a = SOME(f32, 9, 5);
    const FormCase cases[] = {
        {FORM_OF(mean), {a}, 1e-5},
        {FORM_OF(mean_weighted), {a, a}, 1e-5},
        {FORM_OF(var), {a}, 1e-5},
        {FORM_OF(var_v2), {a}, 1e-5},
        {FORM_OF(var_weighted), {a, a}, 1e-5},
        {FORM_OF(meanvar), {a, a}, 1e-5},
        {FORM_OF(stdev), {a}, 1e-5},
        {FORM_OF(stdev_v2), {a}, 1e-5},
        {FORM_OF(cov), {a, a}, 1e-5},
        {FORM_OF(cov_v2), {a, a}, 1e-5},
        {FORM_OF(mean_all), {a}, 1e-5},
        {FORM_OF(mean_all_weighted), {a, a}, 1e-5},
        {FORM_OF(var_all), {a}, 1e-5},
        {FORM_OF(var_all_v2), {a}, 1e-5},
        {FORM_OF(var_all_weighted), {a, a}, 1e-5},
        {FORM_OF(stdev_all), {a}, 1e-5},
        {FORM_OF(stdev_all_v2), {a}, 1e-5},
        {FORM_OF(corrcoef), {a, a}, 1e-5},
    };
    check_forms(cases, LENGTH(cases));
}
