// Maths functions at the edges of their domains and across the whole range of each type, against
// the C library in long double.
#include <float.h>

#include "support/support.h"

SUITE(special_values);

// clang-format off
static const double edges[] = {
    0, INFINITY, NAN, 1, 2, 3, 0.5, 2.5, 10, 27, 89.2, 100, 104, 710.3, 745, 1000, 1e5, 1e7, 3e7,
    0x1p23 + 1, 0x1p52 + 1, 1e13, 3e19, 1e30, FLT_MAX, 2e154, 1e300, DBL_MAX,
    1e-8, 1e-13, 7e-20, 1e-26, FLT_MIN, 1e-40, FLT_TRUE_MIN, 9e-155, DBL_MIN, 1e-310, DBL_TRUE_MIN,
};
// clang-format on

enum { EDGES = 2 * LENGTH(edges), COUNT = 1000 };

static long double edge(af_dtype type, int i) {
    return creall(rounded(type, i % 2 ? -edges[i / 2] : edges[i / 2]));
}

// The edges with both signs, and then numbers of every size, moderate ones above all.
static Number *arguments(af_dtype type) {
    Number *x = random_numbers(type, COUNT, -1, 1);
    for (int i = 0; i < COUNT; i++) {
        int size = i % 4 == 0 ? i * (type == f64 ? 2100 : 280) / COUNT - (type == f64 ? 1070 : 150)
                   : i % 4 == 1 ? i % 27
                                : i % 5;
        x[i] = i < EDGES ? edge(type, i) : rounded(type, ldexpl(creall(x[i]), size));
    }
    return x;
}

// Within 4 ULP, and with the right sign even if zero.
static bool is_near(af_dtype type, long double got, long double exact) {
    if (isnan(exact)) return isnan(got);
    if (!signbit(got) != !signbit(exact)) return false;
    if (exact == 0 || isinf(exact) || isinf(got)) return got == creall(rounded(type, exact));
    int least = type == f64 ? DBL_MIN_EXP - 1 : type == f32 ? FLT_MIN_EXP - 1 : -14;
    int exponent = ilogbl(exact) > least ? ilogbl(exact) : least;
    return fabsl(got - exact) <= ldexpl(4 * epsilon_of(type), exponent);
}

static void only_on_cpu(void) {
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("a GPU has its own maths library");
}

static void only_with_own_maths(void) {
    only_on_cpu();
#ifndef __aarch64__
    char name[64], platform[10], toolkit[64], compute[10];
    OK(af_device_info(name, platform, toolkit, compute));
    if (!strcmp(compute, "baseline")) cr_skip_test("without AVX2 the maths is the C library's");
#endif
}

static void expect_near(const char *name, af_err (*function)(af_array *, af_array),
                        long double (*reference)(long double), af_dtype type, const Number *x) {
    const Number *y = values_of(CALL(function, make(type, DIMS(COUNT), x)));
    for (int i = 0; i < COUNT; i++) {
        if (is_near(type, creall(y[i]), reference(creall(x[i])))) continue;
        cr_assert_fail("%s of the %s %La gave %La", name, name_of(type), creall(x[i]),
                       creall(y[i]));
    }
}

Test(special_values, functions_of_one_argument) {
#define FUNCTION(name)                                                                             \
    { #name, af_##name, name##l }
    static const struct {
        const char *name;
        af_err (*function)(af_array *, af_array);
        long double (*reference)(long double);
    } functions[] = {
        FUNCTION(exp),
        FUNCTION(expm1),
        FUNCTION(log),
        FUNCTION(log2),
        FUNCTION(log10),
        FUNCTION(log1p),
        FUNCTION(sin),
        FUNCTION(cos),
        FUNCTION(tan),
        FUNCTION(asin),
        FUNCTION(acos),
        FUNCTION(atan),
        FUNCTION(sinh),
        FUNCTION(cosh),
        FUNCTION(tanh),
        FUNCTION(asinh),
        FUNCTION(acosh),
        FUNCTION(atanh),
        FUNCTION(erf),
        FUNCTION(erfc),
        FUNCTION(cbrt),
        FUNCTION(lgamma),
        {"pow2", af_pow2, exp2l},
    };
    only_on_cpu();
    for (int single = 0; single < 2; single++) {
        af_dtype type = single ? f32 : f64;
        const Number *x = arguments(type);
        for (int f = 0; f < LENGTH(functions); f++)
            expect_near(functions[f].name, functions[f].function, functions[f].reference, type, x);
    }
}

Test(special_values, functions_of_two_arguments) {
    static const struct {
        const char *name;
        af_err (*function)(af_array *, af_array, af_array, bool);
        long double (*reference)(long double, long double);
    } functions[] = {FUNCTION(pow),
                     FUNCTION(atan2),
                     FUNCTION(hypot),
                     {"mod", af_mod, fmodl},
                     {"rem", af_rem, remainderl}};
    only_on_cpu();
    for (int single = 0; single < 2; single++) {
        af_dtype type = single ? f32 : f64;
        const Number *x = arguments(type);
        af_array column = make(type, DIMS(EDGES), x), row = make(type, DIMS(1, EDGES), x);
        for (int f = 0; f < LENGTH(functions); f++) {
            const Number *y = values_of(CALL(functions[f].function, column, row, true));
            for (int i = 0; i < EDGES * EDGES; i++) {
                long double a = creall(x[i % EDGES]), b = creall(x[i / EDGES]);
                if (is_near(type, creall(y[i]), functions[f].reference(a, b))) continue;
                cr_assert_fail("%s of the %s %La and %La gave %La", functions[f].name,
                               name_of(type), a, b, creall(y[i]));
            }
        }
    }
}

Test(special_values, gamma_is_accurate_over_its_whole_range) {
    only_with_own_maths();
    for (int single = 0; single < 2; single++) {
        af_dtype type = single ? f32 : f64;
        double reach = single ? 55 : 200;
        expect_near("tgamma", af_tgamma, tgammal, type, arguments(type));
        Number *x = random_numbers(type, COUNT, -reach, reach);
        expect_near("tgamma", af_tgamma, tgammal, type, x);
        for (int i = 0; i < COUNT; i++) x[i] = roundl(2 * creall(x[i])) / 2;
        expect_near("tgamma", af_tgamma, tgammal, type, x);
    }
}

// Every exponent, beside small angles, and the f32 that is nearest to a multiple of pi / 2.
Test(special_values, huge_angles_are_reduced_exactly) {
    only_on_cpu();
    Number *x = random_numbers(f32, COUNT, -1, 1);
    for (int i = 0; i < COUNT; i++) x[i] = ldexpl(creall(x[i]), i % 7 ? 22 + i % 107 : 0);
    x[1] = 16367173 * 0x1p72;
    x[2] = 16367173 * 0x1p73;
    expect_near("sin", af_sin, sinl, f32, x);
    expect_near("cos", af_cos, cosl, f32, x);
    expect_near("tan", af_tan, tanl, f32, x);
}

Test(special_values, exact_results_are_exact) {
    only_with_own_maths();
    for (int single = 0; single < 2; single++) {
        af_dtype type = single ? f32 : f64;
        af_array ends = VECTOR(type, -INFINITY, -30, 0, 30, INFINITY);
        EXPECT_VECTOR(CALL(af_tanh, ends), type, -1, -1, 0, 1, 1);
        EXPECT_VECTOR(CALL(af_erf, ends), type, -1, -1, 0, 1, 1);
        EXPECT_VECTOR(CALL(af_pow2, ends), type, 0, 0x1p-30, 1, 0x1p30, INFINITY);
        EXPECT_VECTOR(CALL(af_cos, VECTOR(type, 0, 1e-9, M_PI)), type, 1, 1, -1);
        EXPECT_VECTOR(CALL(af_sin, VECTOR(type, M_PI_2, -M_PI_2)), type, 1, -1);
        EXPECT_VECTOR(CALL(af_log2, VECTOR(type, 0x1p-140, 1, 8)), type, -140, 0, 3);
        EXPECT_VECTOR(CALL(af_log10, VECTOR(type, 1, 10, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9)),
                      type, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    }
}

// A program may go on to take the arccosine, or the square root of 1 - y^2.
Test(special_values, bounded_functions_never_pass_one) {
    enum { STEPS = 20000 };
    only_with_own_maths();
    for (int single = 0; single < 2; single++) {
        af_dtype type = single ? f32 : f64;
        double reach = single ? 1e-3 : 1e-8;
        af_array far = random_array(type, DIMS(STEPS), 3, single ? 10 : 20);
        af_array results[] = {
            CALL(af_sin, random_array(type, DIMS(STEPS), M_PI_2 - reach, M_PI_2 + reach)),
            CALL(af_cos, random_array(type, DIMS(STEPS), -reach, reach)),
            CALL(af_tanh, far),
            CALL(af_erf, far),
        };
        for (int r = 0; r < LENGTH(results); r++) {
            double most = 0, imag = 0;
            OK(af_max_all(&most, &imag, results[r]));
            cr_expect_eq(most, 1, "function %d of %s reaches %a", r, name_of(type), most);
        }
    }
}

Test(special_values, constant_exponents_follow_pow) {
    // A GPU compiles a kernel for each, and may flush subnormal numbers.
    bool cpu = active_backend() == AF_BACKEND_CPU;
    const double exponents[] = {3,   -1.5, 0.5, 0,    1,  2,  4,    5,  6,    12, 33, 1.5,
                                2.5, 3.5,  4.5, -0.5, -1, -2, -2.5, -3, -3.5, -4, -7};
    EACH_TESTED_TYPE (type, f32) {
        if (!is_floating_type(type) || is_complex_type(type)) continue;
        int count = cpu ? COUNT : 24;
        const Number *x = arguments(type);
        af_array in = make(type, DIMS(count), x);
        for (int e = 0; e < (cpu ? LENGTH(exponents) : 3); e++) {
            const Number *y =
                values_of(CALL(af_pow, in, filled(type, DIMS(count), exponents[e]), false));
            for (int i = 0; i < count; i++) {
                if (is_near(type, creall(y[i]), powl(creall(x[i]), exponents[e]))) continue;
                cr_assert_fail("the %s %La to the %g gave %La", name_of(type), creall(x[i]),
                               exponents[e], creall(y[i]));
            }
        }
    }
}

Test(special_values, constant_exponents_keep_the_rules_for_types_and_shapes) {
    af_array three = filled(s32, DIMS(1), 3), x = VECTOR(s32, -2, 2000);
    EXPECT_VECTOR(CALL(af_pow, x, three, false), s32, -8, (int32_t)(uint32_t)8000000000);
    EXPECT_VECTOR(CALL(af_pow, x, filled(s32, DIMS(2), -1), false), s32, 0, 0);
    EXPECT_VECTOR(CALL(af_pow, x, CALL(af_cast, three, f32), false), f32, -8, 8e9);
    EXPECT_VECTOR(CALL(af_pow, VECTOR(c32, 1 + I), three, false), c32, -2 + 2 * I);
    EXPECT_VECTOR(CALL(af_pow, VECTOR(f32, -2), filled(f32, DIMS(2), 3), true), f32, -8, -8);
    EXPECT_VECTOR(CALL(af_root, filled(s32, DIMS(2), 2), VECTOR(s32, 48, 49), false), s32, 6, 7);
    EXPECT_VECTOR(CALL(af_root, filled(f32, DIMS(2), -2), VECTOR(f32, 4, 0), false), f32, 0.5,
                  INFINITY);
}

// Every f16, and the f32 numbers at and on both sides of each tie.
Test(special_values, halves_convert_exactly_and_round_to_even) {
    enum { HALVES = 0x7C00 };
    uint16_t *bits = scratch(HALVES * sizeof *bits), *back = scratch(3 * HALVES * sizeof *back);
    float *wide = scratch(HALVES * sizeof *wide), *near = scratch(3 * HALVES * sizeof *near);
    for (int i = 0; i < HALVES; i++) bits[i] = (uint16_t)i;
    OK(af_get_data_ptr(wide,
                       CALL(af_cast, CALL(af_create_array, bits, 1, DIMS(HALVES).n, f16), f32)));
    for (int i = 0; i < HALVES; i++) {
        float step = ldexpf(1, (i < 1024 ? 1 : i / 1024) - 25);
        float value = (float)(i < 1024 ? i : 1024 + i % 1024) * step, tie = value + step / 2;
        if (wide[i] != value) cr_assert_fail("%#x widened to %a", i, wide[i]);
        near[3 * i] = nextafterf(tie, 0), near[3 * i + 1] = -tie,
                 near[3 * i + 2] = nextafterf(tie, INFINITY);
    }
    OK(af_get_data_ptr(
        back, CALL(af_cast, CALL(af_create_array, near, 1, DIMS(3 * HALVES).n, f32), f16)));
    for (int i = 0; i < HALVES; i++) {
        if (back[3 * i] != i || back[3 * i + 1] != (0x8000 | (i + i % 2)) ||
            back[3 * i + 2] != i + 1)
            cr_assert_fail("the tie above %#x was rounded wrongly", i);
    }
}
