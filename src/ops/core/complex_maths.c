// Functions of complex arrays. The square root, the tangent and the inverse functions follow Kahan,
// "Branch Cuts for Complex Elementary Functions" (1987). Zeros, infinities and NaN give what C17's
// annex G says.
#include "ops/core/complex_maths.h"

#include <math.h>

#include "ops/core/scaling.h"

typedef struct {
    Array *real, *imag;
} Parts;

// The squares of numbers between these are normal in either precision.
static const double tiny = 0x1p-60, huge = 0x1p60;

static Array *plus(Call *call, Array *a, double value) {
    return add(call, a, number(call, a, value));
}

static Array *is_below(Call *call, Array *a, double bound) {
    return binary(call, OP_LESS, a, number(call, a, bound));
}

static Array *is_above(Call *call, Array *a, double bound) {
    return binary(call, OP_LESS, number(call, a, bound), a);
}

static Array *both(Call *call, Array *a, Array *b) { return binary(call, OP_AND, a, b); }

// `value` where the condition holds, and elsewhere `a`.
static Array *unless(Call *call, Array *a, Array *condition, double value) {
    return choose(call, condition, number(call, a, value), a);
}

static Array *with_sign_of(Call *call, Array *sign, double value) {
    return binary(call, OP_COPY_SIGN, number(call, sign, value), sign);
}

static Array *size_of(Call *call, Parts z) {
    return binary(call, OP_GREATER, unary(call, OP_ABS, z.real), unary(call, OP_ABS, z.imag));
}

static Parts times(Call *call, Parts z, Array *factor) {
    return (Parts){multiply(call, z.real, factor), multiply(call, z.imag, factor)};
}

static Parts times_i(Call *call, Parts z) { return (Parts){scale(call, z.imag, -1), z.real}; }

static Parts over_i(Call *call, Parts z) { return (Parts){z.imag, scale(call, z.real, -1)}; }

static Parts square_root(Call *call, Parts z) {
    Array *is_small = is_below(call, size_of(call, z), 1);
    Parts w = times(call, z, unless(call, number(call, z.real, 0x1p-3), is_small, 0x1p55));
    Array *large = add(call, unary(call, OP_ABS, w.real), binary(call, OP_HYPOT, w.real, w.imag));
    large = multiply(call, unary(call, OP_SQRT, large),
                     unless(call, number(call, large, 2), is_small, 0x1p-28));
    Array *upright = is_infinite(call, z.imag);
    Array *small = choose(call, either(call, upright, is_zero(call, large)), z.imag,
                          divide(call, z.imag, add(call, large, large)));
    large = unless(call, large, upright, INFINITY);
    Array *left = is_below(call, z.real, 0);
    return (Parts){choose(call, left, unary(call, OP_ABS, small), large),
                   choose(call, left, binary(call, OP_COPY_SIGN, large, z.imag), small)};
}

// Near the unit circle, rounding the length would lose most of the real part.
static Parts logarithm(Call *call, Parts z) {
    Array *x = unary(call, OP_ABS, z.real), *y = unary(call, OP_ABS, z.imag);
    Array *large = binary(call, OP_GREATER, x, y), *small = binary(call, OP_LESSER, x, y);
    Array *is_tiny = is_below(call, large, tiny), *is_huge = is_above(call, large, huge);
    Array *factor = unless(call, unless(call, number(call, x, 1), is_tiny, 0x1p54), is_huge, 0.5);
    Array *offset =
        unless(call, unless(call, number(call, x, 0), is_tiny, -54 * M_LN2), is_huge, M_LN2);
    Parts w = times(call, z, factor);
    Array *length = binary(call, OP_HYPOT, w.real, w.imag);
    Array *excess = add(call, multiply(call, plus(call, large, -1), plus(call, large, 1)),
                        multiply(call, small, small));
    Array *near = is_below(call, unary(call, OP_ABS, plus(call, length, -1)), 0.4);
    return (Parts){choose(call, near, scale(call, unary(call, OP_LOG1P, excess), 0.5),
                          add(call, unary(call, OP_LOG, length), offset)),
                   binary(call, OP_ATAN2, z.imag, z.real)};
}

// (f(x) cos y, g(x) sin y): the exponentials, and the hyperbolic sine and cosine. Where f(x) alone
// might overflow, it is the product of two factors.
static Parts rotated(Call *call, Parts z, Operation f, Operation g) {
    bool exponential = f == g;
    Array *x = z.real, *reach = exponential ? x : unary(call, OP_ABS, x);
    double limit = (x->type == f64 ? 709.7 : 88.7) * (f == OP_EXP2 ? M_LOG2E : 1);
    Array *far = is_above(call, reach, limit), *part = choose(call, far, scale(call, x, 0.5), x);
    Array *fx = unary(call, f, part), *gx = exponential ? fx : unary(call, g, part);
    Array *rest = exponential ? fx : scale(call, f == OP_COSH ? fx : gx, 2);
    rest = choose(call, far, rest, number(call, x, 1));
    Array *cosine = unary(call, OP_COS, z.imag), *sine = unary(call, OP_SIN, z.imag);
    // Without an angle, what is 0 or infinite stays so.
    Array *flat =
        exponential ? binary(call, OP_EQUAL, x, number(call, x, -INFINITY)) : is_zero(call, x);
    Array *settled = f == OP_SINH ? either(call, flat, is_infinite(call, x)) : is_infinite(call, x);
    cosine = unless(call, cosine, both(call, settled, is_nan(call, cosine)), 1);
    Array *vanishes = is_zero(call, sine), *zero = with_sign_of(call, sine, 0);
    if (f != OP_SINH) vanishes = either(call, vanishes, flat);
    if (f == OP_COSH) zero = multiply(call, zero, with_sign_of(call, x, 1));
    return (Parts){multiply(call, multiply(call, fx, cosine), rest),
                   choose(call, vanishes, zero, multiply(call, multiply(call, gx, sine), rest))};
}

static Parts hyperbolic_tangent(Call *call, Parts z) {
    const double saturated = 19; // beyond this the real part is 1 even in double
    Array *size = unary(call, OP_ABS, z.real), *beyond = is_above(call, size, saturated);
    Array *x = choose(call, beyond, with_sign_of(call, z.real, saturated), z.real);
    Array *t = unary(call, OP_TAN, z.imag), *s = unary(call, OP_SINH, x);
    t = unless(call, t, both(call, is_infinite(call, size), is_nan(call, t)), 0);
    Array *beta_s = multiply(call, plus(call, multiply(call, t, t), 1), s);
    Array *denominator = plus(call, multiply(call, beta_s, s), 1);
    Array *c = unary(call, OP_SQRT, plus(call, multiply(call, s, s), 1));
    Array *decay =
        unary(call, OP_EXP, scale(call, subtract(call, unary(call, OP_ABS, x), size), 2));
    Array *real = divide(call, multiply(call, beta_s, c), denominator);
    Array *imag = multiply(call, divide(call, t, denominator), decay);
    return (Parts){choose(call, is_zero(call, x), x, real),
                   choose(call, is_zero(call, t), t, imag)};
}

// The imaginary part of conj(a) * b.
static Array *cross(Call *call, Parts a, Parts b) {
    return subtract(call, multiply(call, a.real, b.imag), multiply(call, a.imag, b.real));
}

static Array *scaled_if_finite(Call *call, Array *a, Array *factor) {
    return choose(call, is_infinite(call, a), with_sign_of(call, a, huge),
                  multiply(call, a, factor));
}

// The inverse sine, cosine or hyperbolic cosine. One part is an angle, which far from the origin
// depends on the direction alone. The other grows as the logarithm of the distance.
static Parts inverse(Call *call, Operation op, Parts z) {
    Array *size = size_of(call, z), *far = is_above(call, size, huge);
    Array *infinite = is_infinite(call, size);
    Array *factor = unless(call, unless(call, number(call, size, 1), far, 0x1p-4), infinite, 0);
    Parts w = {scaled_if_finite(call, z.real, factor), scaled_if_finite(call, z.imag, factor)};
    double sign = op == OP_ACOSH ? 1 : -1;
    Parts a = square_root(
        call, (Parts){scale(call, plus(call, w.real, -1), sign), scale(call, w.imag, sign)});
    Parts b = square_root(call, (Parts){plus(call, w.real, 1), w.imag});
    Array *reals = multiply(call, a.real, b.real), *imags = multiply(call, a.imag, b.imag);
    Array *growth = op == OP_ACOSH ? add(call, reals, imags) : cross(call, a, b);
    growth = unary(call, OP_ASINH, unary(call, OP_ABS, growth));
    growth =
        unless(call, choose(call, far, plus(call, growth, 4 * M_LN2), growth), infinite, INFINITY);
    Array *upright = is_zero(call, z.real);
    if (op == OP_ASIN) {
        Array *angle = binary(call, OP_ATAN2, w.real, subtract(call, reals, imags));
        return (Parts){choose(call, upright, z.real, angle),
                       binary(call, OP_COPY_SIGN, growth, z.imag)};
    }
    Array *angle = scale(call, binary(call, OP_ATAN2, op == OP_ACOS ? a.real : a.imag, b.real), 2);
    angle = unless(call, angle, upright, M_PI_2);
    if (op == OP_ACOSH) return (Parts){growth, binary(call, OP_COPY_SIGN, angle, z.imag)};
    return (Parts){angle, binary(call, OP_COPY_SIGN, growth, scale(call, z.imag, -1))};
}

// The real part is odd in x, and cancels least where x is positive. A large z is scaled, and 1 with
// it. Beside the pole at 1, the square of the distance would underflow.
static Parts inverse_hyperbolic_tangent(Call *call, Parts z) {
    Array *size = size_of(call, z), *x = unary(call, OP_ABS, z.real);
    Array *one = unit_scale(call, binary(call, OP_GREATER, size, number(call, size, 1)));
    Parts w = times(call, (Parts){x, z.imag}, one);
    Array *rest = subtract(call, one, w.real), *y_squared = multiply(call, w.imag, w.imag);
    Array *distance = add(call, multiply(call, rest, rest), y_squared);
    Array *ratio = multiply(call, divide(call, w.real, distance), scale(call, one, 4));
    Array *at_pole =
        subtract(call, number(call, x, M_LN2), unary(call, OP_LOG, unary(call, OP_ABS, z.imag)));
    Array *real = choose(call, is_below(call, distance, tiny * tiny), scale(call, at_pole, 0.5),
                         scale(call, unary(call, OP_LOG1P, ratio), 0.25));
    Array *across = subtract(call, multiply(call, rest, add(call, one, w.real)), y_squared);
    Array *rise = multiply(call, w.imag, add(call, one, one));
    Array *imag = scale(call, binary(call, OP_ATAN2, rise, across), 0.5);
    Array *infinite = is_infinite(call, size);
    Array *level = both(call, infinite, binary(call, OP_EQUAL, z.imag, z.imag));
    real = unless(call, real, either(call, infinite, is_zero(call, x)), 0);
    return (Parts){binary(call, OP_COPY_SIGN, real, z.real),
                   choose(call, level, with_sign_of(call, z.imag, M_PI_2), imag)};
}

static Parts apply(Call *call, Operation op, Parts z) {
    switch (op) {
    case OP_SQRT: return square_root(call, z);
    case OP_LOG: return logarithm(call, z);
    case OP_EXP: return rotated(call, z, OP_EXP, OP_EXP);
    case OP_EXP2: return rotated(call, (Parts){z.real, scale(call, z.imag, M_LN2)}, op, op);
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

static Parts parts_of(Call *call, Array *z) {
    return (Parts){real_part(call, z), imaginary_part(call, z)};
}

Array *complex_function(Call *call, Operation op, Array *z) {
    Parts result = apply(call, op, parts_of(call, z));
    return binary(call, OP_COMPLEX, result.real, result.imag);
}

// A product that is 0 where either factor is, whatever the other.
static Array *term(Call *call, Array *a, Array *b) {
    return unless(call, multiply(call, a, b), either(call, is_zero(call, a), is_zero(call, b)), 0);
}

Array *complex_power(Call *call, Array *base, Array *exponent) {
    af_dtype type = type_common(base->type, exponent->type);
    Parts l = logarithm(call, parts_of(call, cast(call, base, type)));
    Parts w = parts_of(call, cast(call, exponent, type));
    Parts power = {subtract(call, term(call, w.real, l.real), term(call, w.imag, l.imag)),
                   add(call, term(call, w.real, l.imag), term(call, w.imag, l.real))};
    power = apply(call, OP_EXP, power);
    return binary(call, OP_COMPLEX, power.real, power.imag);
}
