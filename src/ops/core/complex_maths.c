// Functions of complex arrays. The square root, the tangent and the inverse functions follow Kahan,
// "Branch Cuts for Complex Elementary Functions" (1987), and keep the sign of zero on the cuts.
#include "ops/core/complex_maths.h"

typedef struct {
    Array *real, *imag;
} Parts;

static Array *plus(Call *call, Array *a, double value) {
    return add(call, a, number(call, a, value));
}

static Parts times_i(Call *call, Parts z) { return (Parts){scale(call, z.imag, -1), z.real}; }

static Parts over_i(Call *call, Parts z) { return (Parts){z.imag, scale(call, z.real, -1)}; }

static Parts square_root(Call *call, Parts z) {
    Array *half_x = scale(call, unary(call, OP_ABS, z.real), 0.5);
    Array *half_r = scale(call, binary(call, OP_HYPOT, z.real, z.imag), 0.5);
    Array *large = unary(call, OP_SQRT, add(call, half_x, half_r));
    Array *small =
        choose(call, is_zero(call, large), z.imag, divide(call, z.imag, scale(call, large, 2)));
    Array *left = binary(call, OP_LESS, z.real, number(call, z.real, 0));
    return (Parts){choose(call, left, unary(call, OP_ABS, small), large),
                   choose(call, left, binary(call, OP_COPY_SIGN, large, z.imag), small)};
}

// (f(x) cos y, g(x) sin y): the exponential, and the hyperbolic sine and cosine.
static Parts rotated(Call *call, Parts z, Operation f, Operation g) {
    Array *imag = multiply(call, unary(call, g, z.real), unary(call, OP_SIN, z.imag));
    return (Parts){multiply(call, unary(call, f, z.real), unary(call, OP_COS, z.imag)),
                   choose(call, is_zero(call, z.imag), z.imag, imag)};
}

static Parts hyperbolic_tangent(Call *call, Parts z) {
    const double saturated = 22; // beyond this the real part is 1 even in double
    Array *limit = number(call, z.real, saturated);
    Array *beyond = binary(call, OP_LESS, limit, unary(call, OP_ABS, z.real));
    Array *x = choose(call, beyond, binary(call, OP_COPY_SIGN, limit, z.real), z.real);
    Array *t = unary(call, OP_TAN, z.imag), *s = unary(call, OP_SINH, x);
    Array *beta_s = multiply(call, plus(call, multiply(call, t, t), 1), s);
    Array *denominator = plus(call, multiply(call, beta_s, s), 1);
    return (Parts){divide(call, multiply(call, beta_s, unary(call, OP_COSH, x)), denominator),
                   divide(call, t, denominator)};
}

// The imaginary part of conj(a) * b.
static Array *cross(Call *call, Parts a, Parts b) {
    return subtract(call, multiply(call, a.real, b.imag), multiply(call, a.imag, b.real));
}

// The inverse sine, cosine or hyperbolic cosine.
static Parts inverse(Call *call, Operation op, Parts z) {
    double sign = op == OP_ACOSH ? 1 : -1;
    Parts a = square_root(
        call, (Parts){scale(call, plus(call, z.real, -1), sign), scale(call, z.imag, sign)});
    Parts b = square_root(call, (Parts){plus(call, z.real, 1), z.imag});
    if (op == OP_ACOS) {
        return (Parts){scale(call, binary(call, OP_ATAN2, a.real, b.real), 2),
                       unary(call, OP_ASINH, cross(call, b, a))};
    }
    Array *reals = multiply(call, a.real, b.real), *imags = multiply(call, a.imag, b.imag);
    if (op == OP_ASIN) {
        return (Parts){binary(call, OP_ATAN2, z.real, subtract(call, reals, imags)),
                       unary(call, OP_ASINH, cross(call, a, b))};
    }
    return (Parts){unary(call, OP_ASINH, add(call, reals, imags)),
                   scale(call, binary(call, OP_ATAN2, a.imag, b.real), 2)};
}

// The real part is odd in x, and cancels least where x is positive.
static Parts inverse_hyperbolic_tangent(Call *call, Parts z) {
    Array *x = unary(call, OP_ABS, z.real), *y_squared = multiply(call, z.imag, z.imag);
    Array *rest = subtract(call, number(call, x, 1), x);
    Array *ratio =
        divide(call, scale(call, x, 4), add(call, multiply(call, rest, rest), y_squared));
    Array *across = subtract(call, multiply(call, rest, plus(call, x, 1)), y_squared);
    return (Parts){
        binary(call, OP_COPY_SIGN, scale(call, unary(call, OP_LOG1P, ratio), 0.25), z.real),
        scale(call, binary(call, OP_ATAN2, scale(call, z.imag, 2), across), 0.5)};
}

static Parts apply(Call *call, Operation op, Parts z) {
    switch (op) {
    case OP_SQRT: return square_root(call, z);
    case OP_LOG:
        return (Parts){unary(call, OP_LOG, binary(call, OP_HYPOT, z.real, z.imag)),
                       binary(call, OP_ATAN2, z.imag, z.real)};
    case OP_EXP: return rotated(call, z, OP_EXP, OP_EXP);
    case OP_SINH: return rotated(call, z, OP_SINH, OP_COSH);
    case OP_COSH: return rotated(call, z, OP_COSH, OP_SINH);
    case OP_TANH: return hyperbolic_tangent(call, z);
    case OP_ATANH: return inverse_hyperbolic_tangent(call, z);
    case OP_COS: return apply(call, OP_COSH, times_i(call, z));
    case OP_SIN: return over_i(call, apply(call, OP_SINH, times_i(call, z)));
    case OP_TAN: return over_i(call, apply(call, OP_TANH, times_i(call, z)));
    case OP_ATAN: return over_i(call, apply(call, OP_ATANH, times_i(call, z)));
    case OP_ASINH: return over_i(call, apply(call, OP_ASIN, times_i(call, z)));
    default: return inverse(call, op, z);
    }
}

Array *complex_function(Call *call, Operation op, Array *z) {
    Parts result = apply(call, op, (Parts){real_part(call, z), imaginary_part(call, z)});
    return binary(call, OP_COMPLEX, result.real, result.imag);
}

Array *complex_power(Call *call, Array *base, Array *exponent) {
    Array *z = cast(call, base, type_common(base->type, exponent->type));
    Array *logarithm = complex_function(call, OP_LOG, z);
    Array *power = complex_function(call, OP_EXP, multiply(call, exponent, logarithm));
    return choose(call, is_zero(call, base), is_zero(call, exponent), power);
}
