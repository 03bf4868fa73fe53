// Numbers that describe a matrix: its determinant, rank and norms.
#include "ops/linalg/measures.h"

#include <complex.h>
#include <math.h>

#include "ops/core/layout.h"
#include "ops/core/power.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/linalg/factor.h"

static af_cdouble element_of(const char *host, af_dtype type, dim_t position) {
    return scalar_to_complex(type, scalar_load(type, host + position * type_size(type)));
}

// The powers of two are kept apart, so that only a result that is itself out of range overflows.
af_cdouble determinant(Call *call, Array *a) {
    dim_t n = a->dims.n[0], exponent = 0;
    Array *lu = copy(call, a);
    const int32_t *pivots = download_scratch(call, factor_lu(call, lu, true));
    const char *factors = download_scratch(call, diagonal(call, lu, 0));
    double complex product = 1;
    for (dim_t i = 0; i < n && !call->error; i++) {
        af_cdouble factor = element_of(factors, a->type, i);
        product *= factor.real + factor.imag * I;
        if (pivots[i] != i + 1) product = -product;
        int shift = 0;
        double size = fmax(fabs(creal(product)), fabs(cimag(product)));
        if (isfinite(size)) frexp(size, &shift);
        product = ldexp(creal(product), -shift) + ldexp(cimag(product), -shift) * I;
        exponent += shift;
    }
    // Adding zero turns -0 into 0.
    return (af_cdouble){scalbln(creal(product), exponent) + 0.0,
                        type_is(a->type, KIND_COMPLEX) ? scalbln(cimag(product), exponent) + 0.0
                                                       : 0};
}

unsigned numerical_rank(Call *call, Array *a, double tolerance) {
    Array *s = singular_decomposition(call, a, SVD_VALUES).s;
    const char *values = download_scratch(call, s);
    unsigned above = 0;
    while (values && above < array_elements(s) &&
           element_of(values, s->type, above).real > tolerance)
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

static double plain_norm(Call *call, Array *a, Norm norm) {
    Array *result = lengths(call, a, norm.inner, norm.dim);
    if (norm.dim != EVERY_DIM) result = lengths(call, result, norm.outer, EVERY_DIM);
    return scalar_to_complex(result->type, first_element(call, result)).real;
}

// Nearly always one pass. Only where the powers have overflowed or underflowed is the array scaled.
static double safe_norm(Call *call, Array *a, Norm norm) {
    double value = plain_norm(call, a, norm);
    double power = fmax(isinf(norm.inner) ? 1 : norm.inner, isinf(norm.outer) ? 1 : norm.outer);
    if (isfinite(value) && pow(value, power) > (type_is_double(a->type) ? 1e-280 : 1e-25))
        return value;
    if (first_element(call, any_true(call, is_nan(call, a), EVERY_DIM)).u8) return NAN;
    double largest = plain_norm(call, a, (Norm){EVERY_DIM, INFINITY});
    if (largest == 0 || isinf(largest)) return largest;
    return largest * plain_norm(call, divide(call, a, number(call, a, largest)), norm);
}

double norm_of(Call *call, Array *a, Norm norm) {
    return array_elements(a) ? safe_norm(call, cast(call, a, type_summed(a->type)), norm) : 0;
}
