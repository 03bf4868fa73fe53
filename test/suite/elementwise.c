// Element-wise functions, against the C library in long double.
#include "support/support.h"

SUITE(elementwise);

enum { COUNT = 75 }; // two whole blocks and a remainder

typedef af_err Unary(af_array *, af_array);
typedef af_err Binary(af_array *, af_array, af_array, bool);

static long double reciprocal_root(long double x) { return 1 / sqrtl(x); }
static long double sigmoid(long double x) { return 1 / (1 + expl(-x)); }
static long double factorial(long double x) { return tgammal(x + 1); }
static Number power_of_two(Number z) { return cpowl(2, z); }
static long double is_negative(long double x) { return x < 0; }

static const struct {
    const char *name;
    Unary *function;
    long double (*real)(long double);
    Number (*of_complex)(Number);
    double low, high;
} unaries[] = {
#define BOTH(name, low, high)                                                                      \
    { #name, af_##name, name##l, c##name##l, low, high }
#define REAL(name, reference, low, high)                                                           \
    { #name, af_##name, reference, NULL, low, high }
    BOTH(sin, -9, 9),
    BOTH(cos, -9, 9),
    BOTH(tan, -1.5, 1.5),
    BOTH(asin, -1, 1),
    BOTH(acos, -1, 1),
    BOTH(atan, -9, 9),
    BOTH(sinh, -5, 5),
    BOTH(cosh, -5, 5),
    BOTH(tanh, -5, 5),
    BOTH(asinh, -9, 9),
    BOTH(acosh, 1, 9),
    BOTH(atanh, -0.9, 0.9),
    BOTH(exp, -9, 9),
    BOTH(log, 0, 99),
    BOTH(sqrt, 0, 99),
    REAL(abs, fabsl, -9, 9),
    {"pow2", af_pow2, exp2l, power_of_two, -9, 9},
    REAL(expm1, expm1l, -1, 1),
    REAL(log1p, log1pl, 0, 9),
    REAL(log2, log2l, 0, 99),
    REAL(log10, log10l, 0, 99),
    REAL(cbrt, cbrtl, -99, 99),
    REAL(erf, erfl, -3, 3),
    REAL(erfc, erfcl, -3, 3),
    REAL(tgamma, tgammal, 1, 6),
    REAL(lgamma, lgammal, 1, 9),
    REAL(floor, floorl, -9, 9),
    REAL(ceil, ceill, -9, 9),
    REAL(trunc, truncl, -9, 9),
    REAL(round, roundl, -9, 9),
    REAL(rsqrt, reciprocal_root, 1, 99),
    REAL(sigmoid, sigmoid, -9, 9),
    REAL(factorial, factorial, 0, 2),
    REAL(sign, is_negative, -9, 9),
};

// Results are evaluated together before they are compared, which takes a GPU fewer kernels.
static void check_unaries(af_dtype type) {
    af_dtype result_type = is_floating_type(type) ? type : f32;
    af_array results[LENGTH(unaries)];
    Number *expected[LENGTH(unaries)];
    int which[LENGTH(unaries)], count = 0;
    for (int f = 0; f < LENGTH(unaries); f++) {
        bool everywhere = is_complex_type(type),
             negatives = is_floating_type(type) || is_signed_type(type);
        if (everywhere && !unaries[f].of_complex) continue;
        double low = everywhere ? -2 : negatives ? unaries[f].low : fmax(unaries[f].low, 0);
        Number *x = random_numbers(type, COUNT, low, everywhere ? 2 : unaries[f].high);
        results[count] = CALL(unaries[f].function, make(type, DIMS(COUNT), x));
        for (int i = 0; i < COUNT; i++)
            x[i] = everywhere ? unaries[f].of_complex(x[i]) : unaries[f].real(creall(x[i]));
        expected[count] = x;
        which[count++] = f;
    }
    OK(af_eval_multiple(count, results));
    for (int i = 0; i < count; i++) {
        expect_array(results[i], result_type, DIMS(COUNT), expected[i],
                     (is_complex_type(type) ? 8 : 4) * epsilon_of(result_type),
                     unaries[which[i]].name, __LINE__);
    }
}

// Whole blocks of near-multiples, ties and tiny numbers, and at the end what has no small quotient.
Test(elementwise, floating_remainders_are_exact) {
    enum { COUNT = 4096 };
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("a GPU has its own fmod");
    const double odd_cases[][2] = {{1, 0}, {INFINITY, 2}, {-3, INFINITY}, {NAN, 1}, {1e30, 7}};
    EACH_TESTED_TYPE (type, f32) {
        if (type != f32 && type != f64) continue;
        Number *a = random_numbers(type, COUNT, -1e6, 1e6), *b = random_numbers(type, COUNT, -9, 9);
        Number *mods = scratch(COUNT * sizeof(Number)), *rems = scratch(COUNT * sizeof(Number));
        for (int i = 0; i < COUNT; i++) {
            if (i % 8 == 1) b[i] = i % 11 + 1;
            if (i % 8 == 2) b[i] = rounded(type, b[i] * (type == f32 ? 1e-41 : 1e-320));
            if (i % 8 < 6) a[i] = rounded(type, b[i] * (i - 2000) / (i % 16 < 8 ? 1 : 2));
            int odd = COUNT - 1 - i;
            if (odd < LENGTH(odd_cases))
                a[i] = rounded(type, odd_cases[odd][0]), b[i] = odd_cases[odd][1];
            mods[i] = fmodl(creall(a[i]), creall(b[i]));
            rems[i] = remainderl(creall(a[i]), creall(b[i]));
        }
        af_array x = make(type, DIMS(COUNT), a), y = make(type, DIMS(COUNT), b);
        EXPECT_ARRAY(CALL(af_mod, x, y, false), type, DIMS(COUNT), mods, 0);
        EXPECT_ARRAY(CALL(af_rem, x, y, false), type, DIMS(COUNT), rems, 0);
    }
}

Test(elementwise, functions_are_within_four_ulp) {
    EACH_TESTED_TYPE (type, f32, f64, c32) check_unaries(type);
}

Test(elementwise, exponentials_overflow_and_fade_to_zero) {
    enum { COUNT = 100000 };
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("a GPU may flush small numbers");
    for (int single = 0; single < 2; single++) {
        af_dtype type = single ? f32 : f64;
        Number *x = random_numbers(type, COUNT, single ? -110 : -760, single ? 95 : 720);
        x[0] = NAN, x[1] = 0, x[2] = INFINITY, x[3] = -INFINITY, x[4] = 1e30F, x[5] = -1e30F;
        const Number *y = values_of(CALL(af_exp, make(type, DIMS(COUNT), x)));
        cr_expect(isnan(creall(y[0])) && y[1] == 1);
        for (int i = 2; i < COUNT; i++) {
            double wanted = (double)creall(rounded(type, expl(creall(x[i]))));
            double next =
                single ? nextafterf((float)wanted, INFINITY) : nextafter(wanted, INFINITY);
            double got = (double)creall(y[i]);
            cr_assert(got == wanted || fabs(got - wanted) <= 4 * (next - wanted), "exp(%g) gave %g",
                      (double)creall(x[i]), got);
        }
    }
}

Test(elementwise, factorials_are_exact_where_the_type_holds_them) {
    EACH_TYPE (type) {
        if (type != f32 && type != f64) continue;
        int count = type == f32 ? 14 : 23;
        Number numbers[23] = {0}, products[23] = {1};
        for (int i = 1; i < count; i++) {
            numbers[i] = i;
            products[i] = products[i - 1] * i;
        }
        af_array result = CALL(af_factorial, make(type, DIMS(count), numbers));
        EXPECT_ARRAY(result, type, DIMS(count), products, 0);
    }
}

typedef enum {
    ADD,
    SUB,
    MUL,
    DIV,
    MOD,
    REM,
    MIN,
    MAX,
    EQ,
    NEQ,
    LT,
    LE,
    GT,
    GE,
    AND,
    OR,
    BITAND,
    BITOR,
    BITXOR,
    LEFT,
    RIGHT,
    OPERATORS
} Operator;

static Binary *const binaries[OPERATORS] = {
    af_add,   af_sub, af_mul,    af_div,   af_mod,    af_rem,       af_minof,
    af_maxof, af_eq,  af_neq,    af_lt,    af_le,     af_gt,        af_ge,
    af_and,   af_or,  af_bitand, af_bitor, af_bitxor, af_bitshiftl, af_bitshiftr,
};

static Number reference(Operator op, af_dtype type, Number a, Number b) {
    bool whole = !is_floating_type(type);
    long double x = is_complex_type(type) ? cabsl(a) : creall(a),
                y = is_complex_type(type) ? cabsl(b) : creall(b);
    switch (op) {
    case ADD: return a + b;
    case SUB: return a - b;
    case MUL: return a * b;
    case DIV: return !whole ? a / b : y ? truncl(x / y) : 0;
    case MOD: return whole && !y ? 0 : fmodl(x, y);
    case REM: return !whole ? remainderl(x, y) : y ? fmodl(x, y) : 0;
    case MIN: return y < x ? b : a;
    case MAX: return y > x ? b : a;
    case EQ: return a == b;
    case NEQ: return a != b;
    case LT: return x < y;
    case LE: return x <= y;
    case GT: return x > y;
    case GE: return x >= y;
    case AND: return a != 0 && b != 0;
    case OR: return a != 0 || b != 0;
    case BITAND: return (int64_t)x & (int64_t)y;
    case BITOR: return (int64_t)x | (int64_t)y;
    case BITXOR: return (int64_t)x ^ (int64_t)y;
    case LEFT: return y < 0 || y >= 8 * size_of(type) ? 0 : ldexpl(x, (int)y);
    default: return floorl(ldexpl(x, y < 0 ? -99 : -(int)y));
    }
}

static void check_binaries(af_dtype type) {
    double low = is_floating_type(type) || is_signed_type(type) ? -1 : 0;
    Number *a = random_numbers(type, COUNT, 120 * low, 120),
           *b = random_numbers(type, COUNT, 9 * low, 70);
    a[0] = b[0], a[1] = 0;
    if (!is_floating_type(type)) b[2] = 0;
    af_array x = make(type, DIMS(COUNT), a), y = make(type, DIMS(COUNT), b), results[OPERATORS];
    Operator ops[OPERATORS];
    int count = 0;
    for (Operator op = 0; op < OPERATORS; op++) {
        if ((op >= BITAND && is_floating_type(type)) ||
            ((op == MOD || op == REM) && is_complex_type(type))) {
            FAILS(AF_ERR_TYPE, binaries[op](&results[count], x, y, false), name_of(type));
            continue;
        }
        results[count] = CALL(binaries[op], x, y, false);
        ops[count++] = op;
    }
    OK(af_eval_multiple(count, results));
    for (int r = 0; r < count; r++) {
        af_dtype result_type = ops[r] >= EQ && ops[r] <= OR ? b8 : type;
        Number expected[COUNT];
        for (int i = 0; i < COUNT; i++)
            expected[i] = rounded(result_type, reference(ops[r], type, a[i], b[i]));
        char what[] = {'o', 'p', ' ', (char)('0' + ops[r] / 10), (char)('0' + ops[r] % 10), 0};
        expect_array(results[r], result_type, DIMS(COUNT), expected, 3 * epsilon_of(result_type),
                     what, __LINE__);
    }
}

Test(elementwise, operators_work_on_every_type) {
    EACH_TESTED_TYPE (type, f32, f16, c64, s32, u64, s8, b8) check_binaries(type);
}

Test(elementwise, casts_go_between_every_pair_of_types) {
    EACH_TESTED_TYPE (from, f32, f64, s64, u8, f16) {
        Number *values = random_numbers(from, COUNT, 0, 127);
        af_array x = make(from, DIMS(COUNT), values), results[TYPE_COUNT];
        EACH_TYPE (to) {
            bool refused = is_complex_type(from) && !is_complex_type(to);
            if (refused) FAILS(AF_ERR_TYPE, af_cast(&results[to], x, to), "real part");
            results[to] = refused ? x : CALL(af_cast, x, to);
        }
        OK(af_eval_multiple(TYPE_COUNT, results));
        EACH_TYPE (to) {
            if (results[to] == x) continue;
            Number expected[COUNT];
            for (int i = 0; i < COUNT; i++) expected[i] = rounded(to, values[i]);
            EXPECT_ARRAY(results[to], to, DIMS(COUNT), expected, 0);
        }
    }
}

Test(elementwise, mixed_types_promote) {
    const af_dtype cases[][3] = {{b8, s8, s8},    {s8, u8, u8},    {u8, s16, s16},  {s16, u16, u16},
                                 {u16, s32, s32}, {s32, u32, u32}, {u32, s64, s64}, {s64, u64, u64},
                                 {u64, f16, f16}, {f16, f32, f32}, {f32, f64, f64}, {f32, c32, c32},
                                 {f64, c32, c64}, {s64, c32, c32}, {c32, c64, c64}};
    for (int i = 0; i < LENGTH(cases); i++) {
        af_array a = filled(cases[i][0], DIMS(2), 1), b = filled(cases[i][1], DIMS(2), 1);
        cr_expect_eq(type_of(CALL(af_add, a, b, false)), cases[i][2], "case %d", i);
        cr_expect_eq(type_of(CALL(af_mul, b, a, false)), cases[i][2], "case %d", i);
    }
    EXPECT_VECTOR(CALL(af_div, VECTOR(s32, 1, 3), VECTOR(f32, 2, 2), false), f32, 0.5, 1.5);
}

Test(elementwise, shapes_broadcast) {
    const Dims cases[][2] = {{DIMS(5, 1, 3), DIMS(1, 4, 3, 2)},
                             {DIMS(700, 3), DIMS(1, 3)},
                             {DIMS(700, 3), DIMS(700)},
                             {DIMS(1), DIMS(2, 2)}};
    for (int c = 0; c < LENGTH(cases); c++) {
        Dims left = cases[c][0], right = cases[c][1], dims;
        for (int d = 0; d < 4; d++) dims.n[d] = left.n[d] > right.n[d] ? left.n[d] : right.n[d];
        Number *a = random_numbers(s32, count_of(left), 0, 999),
               *b = random_numbers(s32, count_of(right), 0, 999);
        Number *expected = scratch(count_of(dims) * sizeof(Number));
        for (dim_t i = 0; i < count_of(dims); i++) {
            Dims at = coordinates_of(dims, i);
            expected[i] = a[position_of(left, at)] - b[position_of(right, at)];
        }
        EXPECT_ARRAY(CALL(af_sub, make(s32, left, a), make(s32, right, b), false), s32, dims,
                     expected, 0);
    }
    af_array out = NULL;
    FAILS(AF_ERR_SIZE, af_add(&out, filled(f32, DIMS(3, 17), 0), filled(f32, DIMS(3, 2), 0), true),
          "3x17 and 3x2");
    cr_expect_null(out);
}

Test(elementwise, integer_arithmetic_never_traps) {
    EXPECT_VECTOR(CALL(af_div, VECTOR(u32, 7, 8), VECTOR(u32, 0, 2), false), u32, 0, 4);
    EXPECT_VECTOR(CALL(af_rem, VECTOR(u32, 7, 8), VECTOR(u32, 0, 2), false), u32, 0, 0);
    af_array a = VECTOR(s32, INT32_MIN, INT32_MAX, 5), b = VECTOR(s32, -1, 1, 0);
    af_array results[] = {CALL(af_div, a, b, false), CALL(af_mod, a, b, false),
                          CALL(af_add, a, b, false)};
    OK(af_eval_multiple(LENGTH(results), results));
    EXPECT_VECTOR(results[0], s32, INT32_MIN, INT32_MAX, 0);
    EXPECT_VECTOR(results[1], s32, 0, 0, 0);
    EXPECT_VECTOR(results[2], s32, INT32_MAX, INT32_MIN, 5);
}

Test(elementwise, powers_and_roots) {
    EXPECT_VECTOR(CALL(af_pow, VECTOR(s64, 3, -1, 2, 0), VECTOR(s64, 39, -3, -1, 0), false), s64,
                  4052555153018976267, -1, 0, 1);
    EXPECT_ARRAY(CALL(af_pow, VECTOR(f32, 2, -2, 0), VECTOR(f32, 0.5, 3, 0), false), f32, DIMS(3),
                 NUMBERS(M_SQRT2, -8, 1), 5e-7);
    EXPECT_VECTOR(CALL(af_pow, VECTOR(f32, -3, 0.5), filled(f32, DIMS(2), 2), false), f32, 9, 0.25);
    EXPECT_ARRAY(CALL(af_pow, VECTOR(c32, I, 0, 0), VECTOR(f32, 3, 2, 0), false), c32, DIMS(3),
                 NUMBERS(-I, 0, 1), 1e-6);
    EXPECT_VECTOR(CALL(af_root, VECTOR(s32, 3, 3, 2), VECTOR(s32, 1000, 63, 49), false), s32, 10, 3,
                  7);
}

Test(elementwise, conversions_are_defined_at_the_edges) {
    af_array x = VECTOR(f32, NAN, INFINITY, -1e30, -1.5, 300);
    af_array results[] = {CALL(af_cast, x, s32), CALL(af_cast, x, u8), CALL(af_cast, x, u64),
                          CALL(af_cast, x, b8)};
    OK(af_eval_multiple(LENGTH(results), results));
    EXPECT_VECTOR(results[0], s32, 0, INT32_MAX, INT32_MIN, -1, 300);
    EXPECT_VECTOR(results[1], u8, 0, 255, 0, 0, 255);
    EXPECT_VECTOR(results[2], u64, 0, UINT64_MAX, 0, 0, 300);
    EXPECT_VECTOR(results[3], b8, 1, 1, 1, 1, 1);
    af_array halves =
        CALL(af_cast, VECTOR(f32, 2049, 2051, 65519, 65520, 0x1.8p-24, 0x1p-25, NAN), f16);
    EXPECT_VECTOR(CALL(af_cast, halves, f32), f32, 2048, 2052, 65504, INFINITY, 0x1p-23, 0, NAN);
    EXPECT_VECTOR(CALL(af_round, VECTOR(f32, 0.5, -2.5, 0x1.fffffep-2, 8388609)), f32, 1, -3, 0,
                  8388609);
}

Test(elementwise, every_half_survives_a_round_trip) {
    uint16_t *bits = scratch(sizeof(uint16_t) << 16);
    for (int i = 0; i < 1 << 16; i++) bits[i] = (uint16_t)i;
    af_array all = CALL(af_create_array, bits, 1, &(dim_t){1 << 16}, f16);
    EXPECT_ARRAY(CALL(af_cast, CALL(af_cast, all, f32), f16), f16, DIMS(1 << 16), values_of(all),
                 0);
}

Test(elementwise, booleans_stay_zero_or_one) {
    af_array odd = CALL(af_create_array, (uint8_t[]){2, 0, 255}, 1, &(dim_t){3}, b8);
    af_array results[] = {CALL(af_bitnot, odd), CALL(af_add, odd, odd, false),
                          CALL(af_cast, odd, s32), CALL(af_not, odd)};
    OK(af_eval_multiple(LENGTH(results), results));
    EXPECT_VECTOR(results[0], b8, 0, 1, 0);
    EXPECT_VECTOR(results[1], b8, 1, 0, 1);
    EXPECT_VECTOR(results[2], s32, 1, 0, 1);
    EXPECT_VECTOR(results[3], b8, 0, 1, 0);
}

Test(elementwise, tests_and_limits) {
    af_array x = VECTOR(f32, NAN, -INFINITY, 0, 4), one = filled(f32, DIMS(1), 1),
             three = filled(f32, DIMS(1), 3);
    af_array results[] = {CALL(af_isnan, x),
                          CALL(af_isinf, x),
                          CALL(af_iszero, x),
                          CALL(af_minof, x, one, false),
                          CALL(af_maxof, one, x, false),
                          CALL(af_clamp, x, one, three, false),
                          CALL(af_hypot, x, three, false),
                          CALL(af_atan2, x, one, false)};
    OK(af_eval_multiple(LENGTH(results), results));
    EXPECT_VECTOR(results[0], b8, 1, 0, 0, 0);
    EXPECT_VECTOR(results[1], b8, 0, 1, 0, 0);
    EXPECT_VECTOR(results[2], b8, 0, 0, 1, 0);
    EXPECT_VECTOR(results[3], f32, 1, -INFINITY, 0, 1);
    EXPECT_VECTOR(results[4], f32, 1, 1, 1, 4);
    EXPECT_VECTOR(results[5], f32, 1, 1, 1, 3);
    EXPECT_ARRAY(results[6], f32, DIMS(4), NUMBERS(NAN, INFINITY, 3, 5), 5e-7);
    EXPECT_ARRAY(results[7], f32, DIMS(4), NUMBERS(NAN, -M_PI_2, 0, atanl(4)), 5e-7);
}

Test(elementwise, a_number_times_its_conjugate_is_exactly_real) {
    dim_t count = 1000;
    for (af_dtype type = c32; type <= c64; type += c64 - c32) {
        af_array z = CALL(af_randu, 1, &count, type), conjugate = CALL(af_conjg, z);
        OK(af_eval(conjugate));
        const Number *squares = values_of(CALL(af_mul, z, conjugate, false));
        for (dim_t i = 0; i < count; i++)
            cr_assert(cimagl(squares[i]) == 0 && creall(squares[i]) > 0);
    }
}

Test(elementwise, parts_of_complex_numbers) {
    af_array z = CALL(af_cplx2, VECTOR(f32, 3, -1), VECTOR(f64, 4, 0), false);
    af_array results[] = {CALL(af_real, z),
                          CALL(af_imag, z),
                          CALL(af_abs, z),
                          CALL(af_arg, z),
                          CALL(af_conjg, z),
                          CALL(af_sqrt, z),
                          CALL(af_cplx, VECTOR(s16, 1, 2)),
                          CALL(af_example_function, z, AF_ID)};
    OK(af_eval_multiple(LENGTH(results), results));
    EXPECT_VECTOR(results[0], f64, 3, -1);
    EXPECT_VECTOR(results[1], f64, 4, 0);
    EXPECT_ARRAY(results[2], f64, DIMS(2), NUMBERS(5, 1), 1e-15);
    EXPECT_ARRAY(results[3], f64, DIMS(2), NUMBERS(atan2l(4, 3), M_PI), 1e-15);
    EXPECT_VECTOR(results[4], c64, 3 - 4 * I, -1);
    EXPECT_ARRAY(results[5], c64, DIMS(2), NUMBERS(2 + I, I), 1e-15);
    EXPECT_VECTOR(results[6], c32, 1, 2);
    EXPECT_VECTOR(results[7], c64, 6 + 8 * I, -2);
}

Test(elementwise, select_and_replace) {
    af_array flags = VECTOR(b8, 1, 0, 1), out;
    EACH_TESTED_TYPE (type, f16) {
        af_array chosen = CALL(af_select, flags, VECTOR(type, 1, 1, 0), VECTOR(type, 0, 0, 1));
        EXPECT_VECTOR(chosen, type, 1, 0, 0);
    }
    af_array a = VECTOR(s64, 1, 2, 3), retained = CALL(af_retain_array, a);
    EXPECT_VECTOR(CALL(af_select_scalar_l_long, flags, INT64_MAX, a), s64, INT64_MAX, 2, INT64_MAX);
    EXPECT_VECTOR(CALL(af_select_scalar_r, flags, a, -7), s64, 1, -7, 3);
    OK(af_replace_scalar_ulong(a, flags, INT64_MAX - 1));
    EXPECT_VECTOR(a, s64, 1, INT64_MAX - 1, 3);
    EXPECT_VECTOR(retained, s64, 1, 2, 3);
    FAILS(AF_ERR_ARG, af_select(&out, a, a, a), "cond is s64");
    af_array nothing = filled(f32, DIMS(0), 0);
    cr_expect_eq(count_of(dims_of(CALL(af_select, nothing, nothing, nothing))), 0);
    FAILS(AF_ERR_ARG, af_select(&out, flags, a, flags), "a is s64 and b is b8");
    FAILS(AF_ERR_SIZE, af_replace(a, flags, filled(s64, DIMS(3, 2), 0)), "3x2");
}
