// Means, variances, covariance and correlation.
#include "ops/statistics/moments.h"

#include "ops/core/elementwise.h"
#include "ops/core/layout.h"
#include "ops/core/reduce.h"

// Integers of 32 bits are exact in f64 but not in f32, where nearby ones would become equal.
Sample sample_of(Call *call, Array *a, int dim) {
    a = boolean_bytes(call, a, s8);
    Sample sample = {a, NULL, dim, .result = type_floating(a->type)};
    if (a->type == s64 || a->type == u64) sample.result = f64;
    sample.working = type_summed(sample.result);
    if ((a->type == s32 || a->type == u32) && backend_device(call->device)->has_double) {
        sample.working = f64;
    }
    return sample;
}

// These build a new expression each time, which fuses with its reduction; a reused one is stored.

static Array *values_of(Call *call, Sample s) { return cast(call, s.values, s.working); }

static Array *weights_of(Call *call, Sample s) {
    return broadcast(call, cast(call, s.weights, type_real(s.working)), s.values->dims);
}

static Array *average(Call *call, Sample s, Array *terms, int correction) {
    dim_t count = s.dim == EVERY_DIM ? array_elements(s.values) : s.values->dims.n[s.dim];
    Array *divisor = number(call, terms, (double)MAXIMUM(count - correction, 0));
    if (s.weights) {
        terms = multiply(call, terms, weights_of(call, s));
        divisor = sum(call, weights_of(call, s), s.dim);
        if (correction) divisor = subtract(call, divisor, number(call, divisor, correction));
    }
    return divide(call, sum(call, terms, s.dim), divisor);
}

Array *mean_of(Call *call, Sample s) { return average(call, s, values_of(call, s), 0); }

// The mean as the sum of two numbers. One alone could be off by as much as the values' spread,
// where they lie far from zero.
typedef struct {
    Array *origin, *rest;
} Centre;

// Any of the values is near enough for an origin, unless its weight may be nothing.
static Centre centre_of(Call *call, Sample s) {
    Array *origin = s.values;
    if (s.weights) origin = mean_of(call, s);
    for (int d = 0; d < AF_MAX_DIMS && !s.weights && array_elements(origin); d++) {
        if (s.dim == d || s.dim == EVERY_DIM) origin = slice(call, origin, d, 0, 1, 1);
    }
    origin = contiguous(call, cast(call, origin, s.working));
    Array *rest = average(call, s, subtract(call, values_of(call, s), origin), 0);
    return (Centre){origin, evaluate(call, rest)};
}

static Array *deviations(Call *call, Sample s, Centre centre) {
    return subtract(call, subtract(call, values_of(call, s), centre.origin), centre.rest);
}

static Array *mean_square(Call *call, Sample s, Centre centre, int correction) {
    Array *d = deviations(call, s, centre);
    return average(call, s, multiply(call, d, d), correction);
}

Array *variance_of(Call *call, Sample s, int correction) {
    return mean_square(call, s, centre_of(call, s), correction);
}

Array *column_covariance(Call *call, Sample x, Sample y, int correction) {
    Centre cx = centre_of(call, x), cy = centre_of(call, y);
    Array *products = multiply(call, deviations(call, x, cx), deviations(call, y, cy));
    x.dim = 0;
    return average(call, x, products, correction);
}

Array *correlation(Call *call, Sample x, Sample y) {
    Centre cx = centre_of(call, x), cy = centre_of(call, y);
    Array *products = multiply(call, deviations(call, x, cx), deviations(call, y, cy));
    Array *r = average(call, x, products, 0);
    r = divide(call, r, unary(call, OP_SQRT, mean_square(call, x, cx, 0)));
    return divide(call, r, unary(call, OP_SQRT, mean_square(call, y, cy, 0)));
}
