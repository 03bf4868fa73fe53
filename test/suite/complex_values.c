// Complex functions over the whole range and at zeros, infinities and NaN, against the C library in
// long double, which follows annex G of C17.
#include "support/ranges.h"

SUITE(complex_values);

// clang-format off
static const double parts[] = {
    0, INFINITY, NAN, 1, 0.5, 2, 0.6, 0.8, 1 + 0x1p-20, 1 - 0x1p-20, 1e-3, 3, 18, 25, 50, 89, 95,
    710, 720, 1e-10, 1e-19, 1e-25, 1e-37, 1e10, 2e18, 1e25, FLT_MAX,
    1e-41, FLT_TRUE_MIN, 1e-160, 1e-300, 1e-315, DBL_TRUE_MIN, 1e160, 1e300, DBL_MAX,
};
// clang-format on

// A GPU may flush subnormal numbers, which come last.
static int side(void) { return 2 * (active_backend() == AF_BACKEND_CPU ? LENGTH(parts) : 27); }

// Every pair of parts, with every sign.
static Number *arguments(af_dtype type) {
    int n = side();
    Number *z = scratch(n * n * sizeof *z);
    for (int i = 0; i < n * n; i++) {
        z[i] = rounded(type, CMPLXL(copysign(parts[i % n / 2], i % 2 ? -1 : 1),
                                    copysign(parts[i / n / 2], i / n % 2 ? -1 : 1)));
    }
    return z;
}

static bool is_finite(Number z) { return isfinite(creall(z)) && isfinite(cimagl(z)); }

static bool is_infinite(Number z) { return isinf(creall(z)) || isinf(cimagl(z)); }

// Signs are specified only where the argument has a direction, and the result is a number.
static bool part_agrees(af_dtype type, long double got, long double exact, bool is_signed) {
    if (!is_signed) got = fabsl(got), exact = fabsl(exact);
    if (!isnan(exact) && !signbit(got) != !signbit(exact)) return false;
    return is_within(type, got, exact, isfinite(exact) ? fabsl(exact) : 0, 8);
}

static bool agrees(af_dtype type, Number z, Number got, Number exact, bool is_periodic) {
    bool is_signed = is_periodic ? is_finite(z) : !isnan(creall(z)) && !isnan(cimagl(z));
    if (part_agrees(type, creall(got), creall(exact), is_signed) &&
        part_agrees(type, cimagl(got), cimagl(exact), is_signed))
        return true;
    // Beside a part that has overflowed, the other may too.
    return is_periodic && is_finite(z) && is_infinite(rounded(type, exact)) &&
           fmaxl(fabsl(creall(exact)), fabsl(cimagl(exact))) > ldexpl(1, 2 * most_exponent(type)) &&
           isinf(creall(got)) && isinf(cimagl(got));
}

// Near the unit circle the logarithm's real part cancels, and is as exact as the whole.
static bool logarithm_agrees(af_dtype type, Number got, Number exact) {
    return is_finite(exact) && cabsl(got - exact) <= 4 * epsilon_of(type) * cabsl(exact);
}

Test(complex_values, functions_follow_annex_g) {
#define FUNCTION(name, is_periodic)                                                                \
    { #name, af_##name, c##name##l, is_periodic }
    static const struct {
        const char *name;
        af_err (*function)(af_array *, af_array);
        Number (*reference)(Number);
        bool is_periodic;
    } functions[] = {
        FUNCTION(atan, false),  FUNCTION(sqrt, false),  FUNCTION(log, false),
        FUNCTION(acos, false),  FUNCTION(asin, false),  FUNCTION(acosh, false),
        FUNCTION(asinh, false), FUNCTION(atanh, false), FUNCTION(exp, true),
        FUNCTION(sin, true),    FUNCTION(cos, true),    FUNCTION(tan, true),
        FUNCTION(sinh, true),   FUNCTION(cosh, true),   FUNCTION(tanh, true),
    };
    bool all = active_backend() == AF_BACKEND_CPU || getenv("AF_TEST_ALL_TYPES");
    EACH_TESTED_TYPE (type, c32) {
        if (!is_complex_type(type)) continue;
        int count = side() * side();
        const Number *z = arguments(type);
        af_array in = make(type, DIMS(count), z);
        for (int f = 0; f < (all ? LENGTH(functions) : 2); f++) {
            const Number *w = values_of(CALL(functions[f].function, in));
            for (int i = 0, faults = 0; i < count && faults < 4; i++) {
                Number exact = functions[f].reference(z[i]);
                if (agrees(type, z[i], w[i], exact, functions[f].is_periodic)) continue;
                if (functions[f].function == af_log && logarithm_agrees(type, w[i], exact))
                    continue;
                faults++;
                cr_expect_fail("%s of the %s (%Lg, %Lg) gave (%.9Lg, %.9Lg), not (%.9Lg, %.9Lg)",
                               functions[f].name, name_of(type), creall(z[i]), cimagl(z[i]),
                               creall(w[i]), cimagl(w[i]), creall(exact), cimagl(exact));
            }
        }
    }
}

static bool has_nan(Number z) { return isnan(creall(z)) || isnan(cimagl(z)); }

Test(complex_values, quotients_are_right_over_the_whole_range) {
    enum { DIVISORS = 97 };
    EACH_TESTED_TYPE (type, c32) {
        if (!is_complex_type(type)) continue;
        int count = side() * side(), dividends = count / 7;
        const Number *z = arguments(type);
        Number *a = scratch(dividends * sizeof *a), b[DIVISORS];
        for (int i = 0; i < dividends; i++) a[i] = z[7 * i];
        for (int i = 0; i < DIVISORS; i++)
            b[i] = i < side() ? z[i * side() + i] : z[i * 1013 % count];
        const Number *q = values_of(
            CALL(af_div, make(type, DIMS(dividends), a), make(type, DIMS(1, DIVISORS), b), true));
        long double step = least_step(type);
        for (int i = 0; i < dividends * DIVISORS; i++) {
            Number x = a[i % dividends], y = b[i / dividends], exact = x / y;
            bool right = has_nan(x) || has_nan(y) ||
                         (is_infinite(rounded(type, exact * (1 + 4 * epsilon_of(type)))) &&
                          is_infinite(q[i])) ||
                         (has_nan(exact) && !is_infinite(exact) && has_nan(q[i])) ||
                         cabsl(q[i] - exact) <= 4 * (epsilon_of(type) * cabsl(exact) + step);
            if (right) continue;
            cr_assert_fail("the %s (%Lg, %Lg) / (%Lg, %Lg) gave (%Lg, %Lg)", name_of(type),
                           creall(x), cimagl(x), creall(y), cimagl(y), creall(q[i]), cimagl(q[i]));
        }
    }
}

static void expect_exactly(af_array array, const Number *expected) {
    const Number *found = values_of(array);
    for (dim_t i = 0; i < count_of(dims_of(array)); i++) {
        cr_expect(found[i] == expected[i], "element %lld is (%Lg, %Lg)", i, creall(found[i]),
                  cimagl(found[i]));
    }
}

Test(complex_values, a_real_factor_keeps_infinities_apart) {
    af_array z = VECTOR(c32, CMPLXL(INFINITY, 2)), two = VECTOR(f32, 2);
    expect_exactly(CALL(af_mul, two, z, false), NUMBERS(CMPLXL(INFINITY, 4)));
    expect_exactly(CALL(af_div, z, two, false), NUMBERS(CMPLXL(INFINITY, 1)));
}

Test(complex_values, powers_of_zero_and_infinity) {
    EACH_TESTED_TYPE (type, c32) {
        if (!is_complex_type(type)) continue;
        af_array bases = VECTOR(type, 0, 0, 0, 0, INFINITY, INFINITY, INFINITY, NAN, 1);
        af_array exponents = VECTOR(type, -1, 0, 2.5, 1 + I, 2.5, -1, 0, 0, INFINITY);
        expect_exactly(CALL(af_pow, bases, exponents, false),
                       NUMBERS(INFINITY, 1, 0, 0, INFINITY, 0, 1, 1, 1));
        if (active_backend() != AF_BACKEND_CPU) continue;
        cr_expect(has_nan(*values_of(CALL(af_pow, VECTOR(type, 0), VECTOR(type, I), false))));
        expect_exactly(CALL(af_pow, VECTOR(type, 0), filled(type, DIMS(1), -1), false),
                       NUMBERS(INFINITY));
        expect_exactly(CALL(af_pow2, VECTOR(type, 10, 101, -140)),
                       NUMBERS(1024, 0x1p101, 0x1p-140));
    }
}
