// Sums and products of whole arrays. Floating-point ones are tried in the array's own type first.
#include "ops/core/totals.h"

#include <float.h>
#include <math.h>

#include "ops/core/layout.h"
#include "ops/core/rearrange.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"

static bool has_double(const Call *call) { return backend_device(call->device)->has_double; }

static Array *in_double(Call *call, Array *a) { return cast(call, a, type_common(a->type, f64)); }

static af_cdouble total(Call *call, Array *a) {
    return first_number(call, sum(call, a, EVERY_DIM));
}

static bool is_finite_number(af_cdouble z) { return isfinite(z.real) && isfinite(z.imag); }

// Whether a product, or a sum of them, may have overflowed or underflowed on its way.
static bool has_left_range(af_dtype type, af_cdouble z) {
    double least = type_is_double(type) ? DBL_MIN / DBL_EPSILON : FLT_MIN / FLT_EPSILON;
    return !is_finite_number(z) || hypot(z.real, z.imag) < least;
}

// A sum of 64 bits may wrap. That of the upper halves cannot, and leaves a rest that fits.
static double sum_of_long_integers(Call *call, Array *a) {
    Array *wrapped = sum(call, a, EVERY_DIM);
    Array *halves = sum(call, binary(call, OP_SHIFT_RIGHT, a, number(call, a, 32)), EVERY_DIM);
    Scalar upper = first_element(call, halves);
    uint64_t rest = first_element(call, wrapped).u64 - (upper.u64 << 32);
    return (double)(0x1p32L * (a->type == s64 ? (long double)upper.s64 : upper.u64) + rest);
}

static double sum_of_integers(Call *call, Array *a) {
    bool is_signed = type_is(a->type, KIND_SIGNED);
    double bound = ldexp((double)array_elements(a), a->type == b8 ? 0 : type_digits(a->type));
    if (bound < 0x1p32) return total(call, a).real;
    a = cast(call, a, is_signed ? s64 : u64);
    return bound < 0x1p64 ? total(call, a).real : sum_of_long_integers(call, a);
}

af_cdouble sum_of_all(Call *call, Array *a) {
    if (!type_is(a->type, KIND_FLOATING)) return (af_cdouble){sum_of_integers(call, a), 0};
    af_cdouble z = total(call, a);
    if (is_finite_number(z) || type_is_storage_only(a->type)) return z;
    if (!type_is_double(a->type) && has_double(call)) return total(call, in_double(call, a));
    const double small = 0x1p-56; // no array is so long that its sum then overflows
    af_cdouble shrunk = total(call, multiply(call, a, real_number(call, a, small)));
    return (af_cdouble){isfinite(z.real) ? z.real : shrunk.real / small,
                        isfinite(z.imag) ? z.imag : shrunk.imag / small};
}

// The elements scaled to about 1, and in *shifts the powers of two that did it. Both are pending.
static Array *significands(Call *call, Array *a, Array **shifts) {
    a = cast(call, a, has_double(call) ? type_common(a->type, f64) : type_computed(a->type));
    *shifts = integer(call, 0);
    for (int step = 0; step < 2; step++) { // a subnormal number takes both
        Array *factors = unit_scale(call, size_of_parts(call, a));
        Array *bits = unary(call, OP_ROUND, unary(call, OP_LOG2, factors));
        *shifts = add(call, *shifts, cast(call, bits, s64));
        a = multiply(call, a, factors);
    }
    return a;
}

// The products of the significands of `runs` runs from `first` on. Their powers of two are added
// to *exponent. The expression is built for each use, since one that is reused is stored.
static Array *short_products(Call *call, Array *a, dim_t first, dim_t length, dim_t runs,
                             Array **exponent) {
    a = reshape(call, slice(call, a, 0, first, length * runs, 1), shape_of(length, runs, 1, 1));
    Array *shifts;
    significands(call, a, &shifts);
    *exponent = evaluate(call, subtract(call, *exponent, sum(call, shifts, EVERY_DIM)));
    return flatten(call, product(call, significands(call, a, &shifts), 0));
}

// A tree of short products, with the powers of two kept apart.
static af_cdouble product_by_significands(Call *call, Array *a) {
    enum { RUN = 64 };
    Array *exponent = integer(call, 0);
    a = flatten(call, a);
    while (!call->error && array_elements(a) > 1) {
        dim_t runs = (array_elements(a) - 1) / RUN, rest = array_elements(a) - runs * RUN;
        Array *last = short_products(call, a, runs * RUN, rest, 1, &exponent);
        a = runs ? join_two(call, 0, short_products(call, a, 0, RUN, runs, &exponent), last) : last;
    }
    af_cdouble z = first_number(call, a);
    long shift = first_element(call, exponent).s64;
    return (af_cdouble){scalbln(z.real, shift), scalbln(z.imag, shift)};
}

af_cdouble product_of_all(Call *call, Array *a) {
    bool whole = type_is(a->type, KIND_INTEGER);
    af_dtype type = a->type;
    if (whole) type = has_double(call) ? f64 : type_is(type, KIND_SIGNED) ? s64 : u64;
    af_cdouble z = first_number(call, product(call, cast(call, a, type), EVERY_DIM));
    if (type_is(type, KIND_FLOATING) && has_left_range(type, z))
        z = product_by_significands(call, a);
    return whole && z.real == 0 ? (af_cdouble){0, 0} : z;
}

af_cdouble dot_of_all(Call *call, Array *a, Array *b) {
    af_cdouble z = total(call, multiply(call, a, b));
    if (type_is_double(a->type) || !has_double(call) || !has_left_range(a->type, z)) return z;
    return total(call, multiply(call, in_double(call, a), in_double(call, b)));
}
