// Means, variances, covariance and correlation.
#include "api/c/results.h"
#include "ops/core/elementwise.h"
#include "ops/core/reduce.h"
#include "ops/statistics/moments.h"

// One binding passes dim as an int, which leaves the upper half of the register undefined.
static int arg_statistics_dim(Call *call, dim_t dim) { return arg_dim(call, (int32_t)dim, "dim"); }

static Sample arg_sample(Call *call, af_array handle, const char *name, int dim) {
    return sample_of(call, arg_array(call, handle, name), dim);
}

static Sample arg_weighted(Call *call, af_array in, af_array weights, int dim) {
    Sample sample = arg_sample(call, in, "in", dim);
    Array *w = arg_array(call, weights, "weights");
    Shape dims = sample.values->dims;
    CHECK(call, w->type == f32 || w->type == f64, AF_ERR_ARG,
          "weights is %s; it must be f32 or f64", type_name(w->type));
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        CHECK(call, w->dims.n[d] == dims.n[d] || w->dims.n[d] == 1, AF_ERR_ARG,
              "weights is %s and in is %s; each extent of weights must be the same or 1",
              shape_phrase(w->dims).text, shape_phrase(dims).text);
    }
    return call->error ? sample : with_weights(call, sample, w);
}

// How much less than the count, or than the total weight, a variance divides by.
static int arg_bias(Call *call, af_var_bias bias) {
    CHECK(call, (unsigned)bias <= AF_VARIANCE_POPULATION, AF_ERR_ARG,
          "bias is %d, which is not an af_var_bias", bias);
    return bias == AF_VARIANCE_SAMPLE;
}

// The deprecated functions read `isbiased` backwards, and programs rely on that.
static af_var_bias bias_of(bool isbiased) {
    return isbiased ? AF_VARIANCE_SAMPLE : AF_VARIANCE_POPULATION;
}

static Array *variance(Call *call, Sample s, af_var_bias bias) {
    return variance_of(call, s, arg_bias(call, bias));
}

static Array *standard_deviation(Call *call, Sample s, af_var_bias bias) {
    CHECK(call, type_is(s.working, KIND_REAL), AF_ERR_TYPE, "in is %s; it must be a real type",
          type_name(s.values->type));
    return standard_deviation_of(call, s, arg_bias(call, bias));
}

// The host receives a double, which has room for the square of any f32.
static Sample for_host(const Call *call, Sample s) {
    if (!call->error && backend_device(call->device)->has_double)
        s.result = type_common(s.result, f64);
    return s;
}

static af_err return_array(Call *call, af_array *out, Sample s, Array *statistic) {
    return call_return(call, out, cast(call, statistic, s.result));
}

af_err af_mean(af_array *out, af_array in, dim_t dim) {
    Call call = call_begin(__func__);
    Sample s = arg_sample(&call, in, "in", arg_statistics_dim(&call, dim));
    return return_array(&call, out, s, mean_of(&call, s));
}

af_err af_mean_weighted(af_array *out, af_array in, af_array weights, dim_t dim) {
    Call call = call_begin(__func__);
    Sample s = arg_weighted(&call, in, weights, arg_statistics_dim(&call, dim));
    return return_array(&call, out, s, mean_of(&call, s));
}

af_err af_mean_all(double *real, double *imag, af_array in) {
    Call call = call_begin(__func__);
    Sample s = arg_sample(&call, in, "in", EVERY_DIM);
    return call_return_number(&call, real, imag, mean_of(&call, s));
}

af_err af_mean_all_weighted(double *real, double *imag, af_array in, af_array weights) {
    Call call = call_begin(__func__);
    Sample s = arg_weighted(&call, in, weights, EVERY_DIM);
    return call_return_number(&call, real, imag, mean_of(&call, s));
}

typedef Array *Statistic(Call *call, Sample s, af_var_bias bias);

static af_err along(const char *name, Statistic *statistic, af_array *out, af_array in,
                    af_var_bias bias, dim_t dim) {
    Call call = call_begin(name);
    Sample s = arg_sample(&call, in, "in", arg_statistics_dim(&call, dim));
    return return_array(&call, out, s, statistic(&call, s, bias));
}

static af_err overall(const char *name, Statistic *statistic, double *real, double *imag,
                      af_array in, af_var_bias bias) {
    Call call = call_begin(name);
    Sample s = for_host(&call, arg_sample(&call, in, "in", EVERY_DIM));
    return call_return_number(&call, real, imag, statistic(&call, s, bias));
}

af_err af_var(af_array *out, af_array in, bool isbiased, dim_t dim) {
    return along(__func__, variance, out, in, bias_of(isbiased), dim);
}

af_err af_var_v2(af_array *out, af_array in, af_var_bias bias, dim_t dim) {
    return along(__func__, variance, out, in, bias, dim);
}

af_err af_var_all(double *realVal, double *imagVal, af_array in, bool isbiased) {
    return overall(__func__, variance, realVal, imagVal, in, bias_of(isbiased));
}

af_err af_var_all_v2(double *realVal, double *imagVal, af_array in, af_var_bias bias) {
    return overall(__func__, variance, realVal, imagVal, in, bias);
}

af_err af_stdev(af_array *out, af_array in, dim_t dim) {
    return along(__func__, standard_deviation, out, in, AF_VARIANCE_POPULATION, dim);
}

af_err af_stdev_v2(af_array *out, af_array in, af_var_bias bias, dim_t dim) {
    return along(__func__, standard_deviation, out, in, bias, dim);
}

af_err af_stdev_all(double *real, double *imag, af_array in) {
    return overall(__func__, standard_deviation, real, imag, in, AF_VARIANCE_POPULATION);
}

af_err af_stdev_all_v2(double *real, double *imag, af_array in, af_var_bias bias) {
    return overall(__func__, standard_deviation, real, imag, in, bias);
}

af_err af_var_weighted(af_array *out, af_array in, af_array weights, dim_t dim) {
    Call call = call_begin(__func__);
    Sample s = arg_weighted(&call, in, weights, arg_statistics_dim(&call, dim));
    s.result = type_computed(s.result);
    return return_array(&call, out, s, variance(&call, s, AF_VARIANCE_POPULATION));
}

af_err af_var_all_weighted(double *realVal, double *imagVal, af_array in, af_array weights) {
    Call call = call_begin(__func__);
    Sample s = for_host(&call, arg_weighted(&call, in, weights, EVERY_DIM));
    return call_return_number(&call, realVal, imagVal, variance(&call, s, AF_VARIANCE_POPULATION));
}

af_err af_meanvar(af_array *mean, af_array *var, af_array in, af_array weights, af_var_bias bias,
                  dim_t dim) {
    Call call = call_begin(__func__);
    int along = arg_statistics_dim(&call, dim);
    bool weighted = weights && array_elements(arg_array(&call, weights, "weights"));
    Sample s =
        weighted ? arg_weighted(&call, in, weights, along) : arg_sample(&call, in, "in", along);
    Array *variances = cast(&call, variance(&call, s, bias), s.result);
    return CALL_RETURN_TWO(&call, mean, cast(&call, mean_of(&call, s), s.result), var, variances);
}

static void arg_pair(Call *call, Sample *x, Sample *y, af_array X, af_array Y, int dim) {
    *x = arg_sample(call, X, "X", dim);
    *y = arg_sample(call, Y, "Y", dim);
    const Array *a = arg_array(call, X, "X"), *b = arg_array(call, Y, "Y");
    CHECK(call, a->type == b->type && shape_equal(a->dims, b->dims), AF_ERR_ARG,
          "X is %s and Y is %s; they must have one shape and type", array_phrase(a).text,
          array_phrase(b).text);
    CHECK(call, type_is(a->type, KIND_REAL), AF_ERR_TYPE, "X and Y are %s; they must be real",
          type_name(a->type));
}

static af_err covariance(const char *name, af_array *out, af_array X, af_array Y,
                         af_var_bias bias) {
    Call call = call_begin(name);
    Sample x, y;
    arg_pair(&call, &x, &y, X, Y, EVERY_DIM); // ArrayFire's columns share their matrix's mean
    CHECK(&call, shape_rank(x.values->dims) <= 2, AF_ERR_ARG,
          "X is %s; it must be a column, or a matrix of them", shape_phrase(x.values->dims).text);
    return return_array(&call, out, x, column_covariance(&call, x, y, arg_bias(&call, bias)));
}

af_err af_cov(af_array *out, af_array X, af_array Y, bool isbiased) {
    return covariance(__func__, out, X, Y, bias_of(isbiased));
}

af_err af_cov_v2(af_array *out, af_array X, af_array Y, af_var_bias bias) {
    return covariance(__func__, out, X, Y, bias);
}

af_err af_corrcoef(double *realVal, double *imagVal, af_array X, af_array Y) {
    Call call = call_begin(__func__);
    Sample x, y;
    arg_pair(&call, &x, &y, X, Y, EVERY_DIM);
    return call_return_complex(&call, realVal, imagVal, f64,
                               (af_cdouble){correlation(&call, x, y), 0});
}
