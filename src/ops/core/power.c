// Powers and roots, and the cheaper operations that stand in for a constant exponent.
#include "ops/core/power.h"

#include <math.h>

#include "ops/core/complex_maths.h"

enum { MOST_EXPONENT = 32 };

static bool is_whole(double value) { return value == floor(value); }

// NaN unless the array is a real constant.
static double constant_value(const Array *a) {
    if (array_operation(a) != OP_CONSTANT || a->type == b8) return NAN;
    af_cdouble value = scalar_to_complex(a->type, a->value);
    return value.imag == 0 ? value.real : NAN;
}

// By repeated squaring, for a multiple of 1/2. Whatever is computed on the way lies between 1 and
// the result, so it overflows only if that does.
static Array *positive_power(Call *call, Array *x, double exponent) {
    Array *result = is_whole(exponent) ? NULL : unary(call, OP_SQRT, x);
    for (int rest = (int)exponent; rest; rest /= 2) {
        if (rest % 2) result = result ? multiply(call, result, x) : x;
        if (rest > 1) x = multiply(call, x, x);
    }
    return result;
}

// The positive power may be out of range where its reciprocal is not, so it is never formed.
static Array *reciprocal_power(Call *call, Array *x, double exponent) {
    Array *one = number(call, x, 1);
    if (exponent < 1) return divide(call, one, unary(call, OP_SQRT, x));
    if (exponent <= 2) return positive_power(call, divide(call, one, x), exponent);
    return divide(call, divide(call, one, multiply(call, x, x)),
                  positive_power(call, x, exponent - 2));
}

// Whether the two above round at most four times, and so stay within 4 ULP.
static bool rounds_little(double exponent) {
    return is_whole(exponent) ? exponent >= -4 && exponent <= 5
                              : exponent >= -2.5 && exponent <= 3.5;
}

static Array *real_power(Call *call, Array *x, double exponent) {
    if (!is_whole(exponent)) {
        // Unlike a square root, pow takes -0 and -infinity for positive. The reciprocal of the
        // latter is -0, which a product of two factors puts right.
        x = add(call, x, number(call, x, 0));
        if (exponent != -1.5) {
            x = choose(call, binary(call, OP_EQUAL, x, number(call, x, -INFINITY)),
                       number(call, x, INFINITY), x);
        }
    }
    return exponent > 0 ? positive_power(call, x, exponent) : reciprocal_power(call, x, -exponent);
}

// Null where there is no cheaper way. The exponent is one that x's type holds.
static Array *constant_power(Call *call, Array *x, double exponent) {
    if (!(fabs(exponent) <= MOST_EXPONENT && is_whole(2 * exponent))) return NULL;
    if (exponent == 0) return constant(call, x->type, x->dims, 1);
    // A new array, since x may be a view that writes reach through.
    if (exponent == 1)
        return expression_operation(call, OP_BROADCAST, x->type, x->dims, x, NULL, NULL);
    if (!type_is(x->type, KIND_FLOAT))
        return exponent > 0 && is_whole(exponent) ? positive_power(call, x, exponent) : NULL;
    af_dtype working = type_computed(x->type);
    // A wider type hides any number of roundings.
    if (working == x->type && !rounds_little(exponent)) {
        if (working == f64 || !backend_device(call->device)->has_double) return NULL;
        working = f64;
    }
    return cast(call, real_power(call, cast(call, x, working), exponent), x->type);
}

Array *power(Call *call, Array *base, Array *exponent) {
    af_dtype type = type_common(base->type, exponent->type);
    Shape dims = common_shape(call, base, exponent);
    double value = constant_value(exponent);
    if (!call->error && !isnan(value) &&
        value == scalar_to_complex(type, scalar_from_double(type, value)).real) {
        Array *result = constant_power(call, cast(call, base, type), value);
        if (result) return broadcast(call, result, dims);
    }
    if (type_is(type, KIND_COMPLEX)) return complex_power(call, base, exponent);
    return binary(call, OP_POWER, base, exponent);
}

Array *root(Call *call, Array *degree, Array *a) {
    af_dtype type = type_common(degree->type, a->type);
    bool whole = !type_is(type, KIND_FLOATING);
    af_dtype working =
        whole && backend_device(call->device)->has_double ? f64 : type_floating(type);
    degree = cast(call, degree, type_computed(working));
    double known = constant_value(degree);
    Array *exponent = isnan(known) ? divide(call, number(call, degree, 1), degree)
                                   : constant(call, degree->type, degree->dims, 1 / known);
    Array *result = power(call, cast(call, a, degree->type), exponent);
    // The reciprocal is inexact, and an exact root must not be truncated to the integer below.
    if (whole) result = scale(call, result, 1 + (working == f64 ? 0x1p-48 : 0x1p-20));
    return cast(call, result, type);
}
