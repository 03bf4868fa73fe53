// Means, variances, covariance and correlation. Sums and squares stay in range either by a wider
// type or by scaling. Where results can be read without a wait, the plain formula is tried first.
#include "ops/statistics/moments.h"

#include <math.h>

#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"

// Integers of 32 bits are exact in f64 but not in f32, where nearby ones would become equal.
Sample sample_of(Call *call, Array *a, int dim) {
    a = boolean_bytes(call, a, s8);
    Sample sample = {a, dim, .result = type_floating(a->type)};
    if (a->type == s64 || a->type == u64) sample.result = f64;
    sample.working = type_summed(sample.result);
    bool widens =
        type_real(a->type) == f32 ? backend_tuning.fast_double : a->type == s32 || a->type == u32;
    if (widens && backend_device(call->device)->has_double)
        sample.working = type_common(sample.working, f64);
    return sample;
}

static bool needs_scaling(Sample s) { return s.values->type == s.working && !s.unscaled; }

static double count_along(const Array *a, int dim) {
    return (double)(dim == EVERY_DIM ? array_elements(a) : a->dims.n[dim]);
}

// Each of these may be given a null factor.
static Array *times(Call *call, Array *a, Array *factor) {
    return factor ? multiply(call, a, factor) : a;
}

static Array *over(Call *call, Array *a, Array *factor) {
    return factor ? divide(call, a, factor) : a;
}

static Array *scaled_as_weights(Call *call, Sample s, Array *a) {
    return times(call, times(call, a, s.weight_scales[0]), s.weight_scales[1]);
}

// These build a new expression each time, which fuses with its reduction; a reused one is stored.

static Array *values_of(Call *call, Sample s) { return cast(call, s.values, s.working); }

static Array *weights_of(Call *call, Sample s) {
    return cast(call, scaled_as_weights(call, s, s.weights), type_real(s.working));
}

// The values less an origin, where both are times the factor.
static Array *offsets(Call *call, Sample s, Array *origin, Array *factor) {
    int lost = type_digits(s.values->type) - type_digits(s.working);
    if (lost <= 0) return subtract(call, times(call, values_of(call, s), factor), origin);
    // Long integers convert exactly in two parts.
    Array *low = binary(call, OP_BIT_AND, s.values, number(call, s.values, (1 << lost) - 1));
    Array *high = cast(call, subtract(call, s.values, low), s.working);
    return add(call, subtract(call, high, origin), cast(call, cast(call, low, s32), s.working));
}

Sample with_weights(Call *call, Sample s, Array *weights) {
    s.weights = weights;
    if (needs_scaling(s) || type_digits(weights->type) >= type_digits(s.working)) {
        Array *most = evaluate(call, peak(call, weights, s.dim)), *first = unit_scale(call, most);
        s.weight_scales[0] = first;
        s.weight_scales[1] = unit_scale(call, multiply(call, most, first));
        evaluate_together(call, s.weight_scales, COUNT_OF(s.weight_scales));
    }
    s.total_weight = scale(call, sum(call, weights_of(call, s), s.dim),
                           count_along(s.values, s.dim) / count_along(weights, s.dim));
    return s;
}

static Array *average(Call *call, Sample s, Array *terms, int correction) {
    Array *divisor = real_number(call, terms, fmax(count_along(s.values, s.dim) - correction, 0));
    if (s.weights) {
        Array *weights = weights_of(call, s);
        terms = choose(call, weights, multiply(call, terms, weights), number(call, terms, 0));
        divisor = s.total_weight;
        if (correction) {
            Array *less = scaled_as_weights(call, s, number(call, divisor, correction));
            divisor = subtract(call, divisor, cast(call, less, divisor->type));
        }
    }
    return divide(call, sum(call, terms, s.dim), divisor);
}

// A power of two so small that a weighted sum of differences, times it, cannot overflow. Small
// values would lose digits to it, so such a sum only stands in for a plain one that is not finite.
static Array *shrinkage(Call *call, Sample s) {
    int exponent;
    frexp(count_along(s.values, s.dim), &exponent);
    return real_number(call, s.values, ldexp(1, -exponent - 3));
}

static bool tries_unscaled(Sample s) { return backend_tuning.free_reads && needs_scaling(s); }

// Whether every element is finite, and of at least that size.
static bool is_in_range(Call *call, Array *a, double least) {
    if (array_elements(a) == 1) {
        af_cdouble z = first_number(call, a);
        double size = fabs(z.real) + fabs(z.imag);
        return isfinite(size) && size >= least;
    }
    Array *fits = binary(call, OP_LESS_EQUAL, real_number(call, a, least), size_of_parts(call, a));
    fits = binary(call, OP_AND, fits, is_finite(call, a));
    return first_element(call, all_true(call, fits, EVERY_DIM)).u8;
}

static bool is_widened_single(Sample s) {
    return !s.weights && type_real(s.values->type) == f32 && type_is_double(s.working);
}

Array *mean_of(Call *call, Sample s) {
    // Means of columns stay pending, so that they can fuse with what goes back over the column.
    bool of_columns = s.dim == 0 && shape_above(s.values->dims, 0) > 1;
    if (backend_tuning.free_reads && is_widened_single(s) && !of_columns) {
        Array *narrow = evaluate(call, average(call, s, s.values, 0));
        if (is_in_range(call, narrow, 0)) return cast(call, narrow, s.working);
    }
    Array *mean = average(call, s, values_of(call, s), 0);
    if (!needs_scaling(s)) return mean;
    if (tries_unscaled(s) && is_in_range(call, mean = evaluate(call, mean), 0)) return mean;
    Array *small = shrinkage(call, s);
    Array *shrunk = average(call, s, multiply(call, s.values, small), 0);
    return choose(call, is_finite(call, mean), mean, divide(call, shrunk, small));
}

// The mean times `scale`, as the sum of two numbers. One alone could be off by as much as the
// values' spread, where they lie far from zero.
typedef struct {
    Array *origin, *rest, *scale; // the last two may be null
} Centre;

// Any of the values is near enough, unless its weight may be nothing.
static Array *origin_of(Call *call, Sample s) {
    if (s.weights) return evaluate(call, mean_of(call, s));
    Array *origin = s.values;
    for (int d = 0; d < AF_MAX_DIMS && array_elements(origin); d++) {
        if (s.dim == d || s.dim == EVERY_DIM) origin = slice(call, origin, d, 0, 1, 1);
    }
    return contiguous(call, cast(call, origin, s.working));
}

static Centre centre_of(Call *call, Sample s) {
    if (is_widened_single(s))
        return (Centre){evaluate(call, average(call, s, values_of(call, s), 0))};
    Array *origin = origin_of(call, s);
    Array *rest = average(call, s, offsets(call, s, origin, NULL), 0);
    if (!needs_scaling(s)) return (Centre){origin, evaluate(call, rest)};
    Array *small = shrinkage(call, s), *counted = s.values;
    Array *shrunk = average(call, s, offsets(call, s, multiply(call, origin, small), small), 0);
    if (s.weights) counted = choose(call, s.weights, counted, number(call, counted, 0));
    Array *factor = unit_scale(call, peak(call, counted, s.dim));
    Array *parts[] = {multiply(call, origin, factor),
                      choose(call, is_finite(call, rest), multiply(call, rest, factor),
                             divide(call, multiply(call, shrunk, factor), small)),
                      factor};
    evaluate_together(call, parts, COUNT_OF(parts));
    return (Centre){parts[0], parts[1], factor};
}

static Array *deviations(Call *call, Sample s, Centre centre) {
    Array *d = offsets(call, s, centre.origin, centre.scale);
    return centre.rest ? subtract(call, d, centre.rest) : d;
}

// Times the square of the centre's scale.
static Array *mean_square(Call *call, Sample s, Centre centre, int correction) {
    Array *d = deviations(call, s, centre);
    return cast(call, average(call, s, multiply(call, d, d), correction),
                type_common(s.working, s.result));
}

// The variance times the square of *factor, which may be null.
static Array *scaled_variance(Call *call, Sample s, int correction, Array **factor) {
    *factor = NULL;
    if (tries_unscaled(s)) {
        Sample plain = s;
        plain.unscaled = true;
        Array *v = evaluate(call, mean_square(call, plain, centre_of(call, plain), correction));
        if (is_in_range(call, v, type_is_double(s.working) ? 0x1p-960 : 0x1p-96)) return v;
    }
    Centre centre = centre_of(call, s);
    *factor = centre.scale;
    return mean_square(call, s, centre, correction);
}

Array *variance_of(Call *call, Sample s, int correction) {
    Array *factor, *scaled = scaled_variance(call, s, correction, &factor);
    return over(call, over(call, scaled, factor), factor);
}

Array *standard_deviation_of(Call *call, Sample s, int correction) {
    Array *factor, *scaled = scaled_variance(call, s, correction, &factor);
    return over(call, unary(call, OP_SQRT, scaled), factor);
}

Array *column_covariance(Call *call, Sample x, Sample y, int correction) {
    Centre cx = centre_of(call, x), cy = centre_of(call, y);
    Array *products = multiply(call, deviations(call, x, cx), deviations(call, y, cy));
    x.dim = 0;
    Array *scaled = average(call, x, products, correction);
    if (!cx.scale || call->error) return scaled;
    // Scales that pull in opposite directions must be undone at once, and others in turn.
    Array *both = multiply(call, cx.scale, cy.scale);
    Array *is_normal = is_finite(call, add(call, both, divide(call, number(call, both, 1), both)));
    return choose(call, is_normal, divide(call, scaled, both),
                  divide(call, divide(call, scaled, cx.scale), cy.scale));
}

double correlation(Call *call, Sample x, Sample y) {
    Centre cx = centre_of(call, x), cy = centre_of(call, y);
    Array *products = multiply(call, deviations(call, x, cx), deviations(call, y, cy));
    Array *means[] = {average(call, x, products, 0), mean_square(call, x, cx, 0),
                      mean_square(call, y, cy, 0)};
    evaluate_together(call, means, COUNT_OF(means));
    Array *all = join(call, 0, means, COUNT_OF(means));
    const char *host = download_scratch(call, all);
    if (call->error) return 0;
    long double found[COUNT_OF(means)];
    for (int i = 0; i < COUNT_OF(means); i++) found[i] = scalar_at(all->type, host, i).real;
    double r = (double)(found[0] / sqrtl(found[1] * found[2]));
    r = r > 1 ? 1 : r < -1 ? -1 : r;
    return x.result == f64 ? r : (float)r;
}
