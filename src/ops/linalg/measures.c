// Numbers that describe a matrix: its determinant, rank and norms.
#include "ops/linalg/measures.h"

#include <complex.h>
#include <math.h>

#include "ops/core/layout.h"
#include "ops/core/power.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"
#include "ops/linalg/equilibrate.h"
#include "ops/linalg/factor.h"

// The sum of the exponents of some powers of two.
static dim_t total_exponent(Call *call, Array *powers) {
    const char *host = download_scratch(call, powers);
    dim_t total = 0;
    for (dim_t i = 0; i < array_elements(powers) && !call->error; i++)
        total += ilogb(scalar_at(powers->type, host, i).real);
    return total;
}

// The powers of two are kept apart, so that only a result that is itself out of range overflows.
af_cdouble determinant(Call *call, Array *a) {
    Equilibrated e = equilibrate(call, a);
    dim_t n = a->dims.n[0], exponent = 0;
    if (e.rows) exponent -= total_exponent(call, e.rows) + total_exponent(call, e.columns);
    const int32_t *pivots = download_scratch(call, factor_lu(call, e.matrix, true));
    const char *factors = download_scratch(call, diagonal(call, e.matrix, 0));
    double complex product = 1;
    for (dim_t i = 0; i < n && !call->error; i++) {
        af_cdouble factor = scalar_at(a->type, factors, i);
        if (type_is(a->type, KIND_COMPLEX)) product *= __builtin_complex(factor.real, factor.imag);
        else product = creal(product) * factor.real;
        if (pivots[i] != i + 1) product = -product;
        int shift = 0;
        double size = fmax(fabs(creal(product)), fabs(cimag(product)));
        if (isfinite(size)) frexp(size, &shift);
        product = __builtin_complex(ldexp(creal(product), -shift), ldexp(cimag(product), -shift));
        exponent += shift;
    }
    // Adding zero turns -0 into 0.
    return (af_cdouble){scalbln(creal(product), exponent) + 0.0,
                        scalbln(cimag(product), exponent) + 0.0};
}

unsigned numerical_rank(Call *call, Array *a, double tolerance) {
    Array *s = singular_decomposition(call, a, SVD_VALUES).s;
    const char *values = download_scratch(call, s);
    unsigned above = 0;
    while (values && above < array_elements(s) &&
           scalar_at(s->type, values, above).real > tolerance)
        above++;
    return above;
}

// The p-norms along a dimension. Where p is infinite, a NaN gives infinity.
static Array *lengths(Call *call, Array *a, double p, int dim) {
    if (p == 2) {
        Array *squares = real_part(call, multiply(call, a, conjugate(call, a)));
        return unary(call, OP_SQRT, sum(call, squares, dim));
    }
    Array *sizes = magnitude(call, a);
    if (p == 1) return sum(call, sizes, dim);
    if (p == INFINITY) {
        return maximum(call, choose(call, is_nan(call, sizes), number(call, sizes, p), sizes), dim,
                       NULL);
    }
    if (p == -INFINITY) return minimum(call, sizes, dim, NULL);
    Array *total = sum(call, power(call, sizes, number(call, sizes, p)), dim);
    return power(call, total, number(call, total, 1 / p));
}

// The same with each line divided by the element that matters most, so that no power is out of
// range unless it is negligible.
static Array *scaled_lengths(Call *call, Array *a, double p, int dim) {
    Array *sizes = evaluate(call, magnitude(call, a));
    Array *unit = evaluate(call, lengths(call, sizes, copysign(INFINITY, p), dim));
    Array *scaled = multiply(call, lengths(call, divide(call, sizes, unit), p, dim), unit);
    return choose(call, binary(call, OP_AND, unit, is_finite(call, unit)), scaled, unit);
}

typedef Array *Lengths(Call *call, Array *a, double p, int dim);

static double norm_by(Call *call, Lengths *method, Array *a, Norm norm) {
    Array *result = method(call, a, norm.inner, norm.dim);
    if (norm.dim != EVERY_DIM) result = method(call, result, norm.outer, EVERY_DIM);
    return first_number(call, result).real;
}

// Whether the sum of powers that gave a norm was in range.
static bool is_sound(af_dtype type, double value, double p) {
    double least = type_is_double(type) ? 1e-280 : 1e-25;
    return isfinite(value) && value > least && (p > 0 || value < 1 / least) &&
           pow(value, isinf(p) ? 1 : p) > least;
}

// Nearly always one pass. The result shows whether that has served, except where NaN may have been
// skipped, or columns whose powers underflow may count.
static double safe_norm(Call *call, Array *a, Norm norm) {
    bool by_columns = norm.dim != EVERY_DIM;
    if (by_columns ? norm.inner >= 1 && norm.inner <= 2 * norm.outer : norm.inner != -INFINITY) {
        double value = norm_by(call, lengths, a, norm);
        if (is_sound(a->type, value, norm.inner) &&
            (!by_columns || is_sound(a->type, value, norm.outer)))
            return value;
    }
    if (first_element(call, any_true(call, is_nan(call, a), EVERY_DIM)).u8) return NAN;
    if (backend_device(call->device)->has_double) a = cast(call, a, type_common(a->type, f64));
    double value = norm_by(call, scaled_lengths, a, norm);
    // Near an end of the range, magnitudes and the lengths of columns may lie beyond it.
    double limit = type_is_double(a->type) ? 0x1p900 : 0x1p80;
    double factor = value > limit ? 0x1p-40 : value > 0 && value < 1 / limit ? 0x1p60 : 1;
    if (factor == 1) return value;
    a = multiply(call, a, real_number(call, a, factor));
    return norm_by(call, scaled_lengths, a, norm) / factor;
}

double norm_of(Call *call, Array *a, Norm norm) {
    return array_elements(a) ? safe_norm(call, cast(call, a, type_summed(a->type)), norm) : 0;
}
