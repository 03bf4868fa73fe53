// Scans, differences, reductions by key and ragged maxima, against plain loops.
#include "support/forms.h"

SUITE(scan);

static af_dtype total_type(af_dtype type) {
    if (size_of(type) >= 4) return type;
    return type == f16 ? f32 : is_signed_type(type) ? s32 : u32;
}

static Number start_of(af_binary_op op, af_dtype type) {
    if (op == AF_BINARY_ADD || op == AF_BINARY_MUL) return op == AF_BINARY_MUL;
    bool least = op == AF_BINARY_MAX;
    if (is_floating_type(type)) return !least ? INFINITY : is_complex_type(type) ? 0 : -INFINITY;
    long double span = ldexpl(1, 8 * (int)size_of(type) - is_signed_type(type));
    return !least ? span - 1 : is_signed_type(type) ? -span : 0;
}

static Number combined(af_binary_op op, af_dtype type, Number a, Number b) {
    if (op == AF_BINARY_ADD) return a + b;
    if (op == AF_BINARY_MUL) return a * b;
    long double x = is_complex_type(type) ? cabsl(a) : creall(a);
    long double y = is_complex_type(type) ? cabsl(b) : creall(b);
    return (op == AF_BINARY_MIN ? y < x : y > x) ? b : a;
}

static dim_t stride_of(Dims dims, int dim) {
    return dim ? dims.n[dim - 1] * stride_of(dims, dim - 1) : 1;
}

// `keys` may be null.
static void check_scan(af_array a, af_array keys, int dim, af_binary_op op, bool inclusive) {
    Dims dims = dims_of(a);
    af_dtype type = total_type(type_of(a));
    const Number *in = values_of(a), *key = keys ? values_of(keys) : NULL;
    Number *totals = scratch(2 * count_of(dims) * sizeof *totals),
           *before = totals + count_of(dims);
    for (dim_t i = 0, stride = stride_of(dims, dim); i < count_of(dims); i++) {
        bool head = i / stride % dims.n[dim] == 0 || (key && key[i] != key[i - stride]);
        before[i] = head ? start_of(op, type) : totals[i - stride];
        totals[i] = combined(op, type, before[i], in[i]);
    }
    af_array result = keys ? CALL(af_scan_by_key, keys, a, dim, op, inclusive)
                           : CALL(af_scan, a, dim, op, inclusive);
    EXPECT_ARRAY(result, type, dims, inclusive ? totals : before, 16 * epsilon_of(type));
}

Test(scan, every_operator_along_every_dimension) {
    Dims dims = DIMS(7, 5, 3, 2);
    af_array keys = random_array(s32, dims, 0, 1.9);
    EACH_TESTED_TYPE (type, f32, s32, c64) {
        af_array a = random_array(type, dims, is_signed_type(type) ? -4 : 0, 4);
        for (int i = 0; i < 64; i++)
            check_scan(a, i / 32 ? keys : NULL, i % 4, i / 4 % 4, i / 16 % 2);
    }
}

Test(scan, long_lines_carry_their_totals) {
    dim_t length = at_full_size() ? 140001 : 5003;
    Dims dims = DIMS(length, 2);
    Number *runs = scratch(count_of(dims) * sizeof *runs);
    for (dim_t i = 0; i < count_of(dims); i++) runs[i] = (i > length / 9) + (i > length * 8 / 9);
    af_array a = random_array(s32, dims, -99, 99), keys = make(s32, dims, runs);
    check_scan(a, NULL, 0, AF_BINARY_ADD, true);
    check_scan(a, keys, 0, AF_BINARY_ADD, false);
    check_scan(random_array(f32, dims, 0, 1), keys, 0, AF_BINARY_MAX, true);
    check_scan(random_array(f32, dims, 0, 1), NULL, 0, AF_BINARY_ADD, false);
    check_scan(random_array(f32, DIMS(2501, 3), 0, 1), NULL, 1, AF_BINARY_ADD, true);
}

Test(scan, long_narrow_arrays_carry_their_totals) {
    for (dim_t width = 3; width < 32; width *= 3) {
        Dims dims = DIMS(width, (at_full_size() ? 140001 : 5003) / width);
        check_scan(random_array(s32, dims, -99, 99), NULL, 1, AF_BINARY_ADD, width == 9);
        check_scan(random_array(f32, dims, 0, 1), NULL, 1, AF_BINARY_MAX, width != 9);
    }
}

Test(scan, single_precision_totals_pass_two_to_the_24th) {
    // The ones are each too small to change the first value.
    af_array ones = filled(f32, DIMS(100000), 1);
    af_array totals = CALL(af_accum, CALL(af_join, 0, VECTOR(f32, 0x1p25), ones), 0);
    cr_expect(cabsl(values_of(totals)[100000] - (0x1p25 + 100000)) <= 32);
}

Test(scan, results_too_large_for_the_cache) {
    Dims dims = at_full_size() ? DIMS(2503, 1701) : DIMS(53, 41);
    af_array ones = filled(f32, dims, 1);
    for (int dim = 0; dim < 2; dim++) {
        af_array before = CALL(af_range, 4, dims.n, dim, f32);
        af_array steps = CALL(af_sub, CALL(af_accum, ones, dim), before, false);
        double right;
        OK(af_count_all(&right, NULL, CALL(af_eq, steps, ones, false)));
        cr_expect_eq(right, count_of(dims));
    }
}

// Threads share out the lines, so this is what keeps results from depending on their number.
Test(scan, rounding_does_not_depend_on_where_a_line_lies) {
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("a GPU's tiles span lines");
    af_array line = CALL(af_sqrt, random_array(f64, DIMS(1003), 0, 1));
    af_array totals = CALL(af_accum, CALL(af_tile, line, 1, 2101, 1, 1), 0);
    af_array first = CALL(af_index, totals, 2, (af_seq[]){af_span, {0, 0, 1}});
    double differing;
    OK(af_count_all(&differing, NULL, CALL(af_neq, totals, first, true)));
    cr_expect_eq(differing, 0);
}

Test(scan, complex_extremes_compare_any_magnitudes) {
    af_array a = VECTOR(c32, 0x1p-99, 0x1p-98 * I, NAN, 1, 1 + 0x1p-22, 0x1p99, -0x1p100, 0x1p98);
    EXPECT_VECTOR(CALL(af_scan, a, 0, AF_BINARY_MAX, true), c32, 0x1p-99, 0x1p-98 * I, 0x1p-98 * I,
                  1, 1 + 0x1p-22, 0x1p99, -0x1p100, -0x1p100);
}

Test(scan, extremes_skip_nan) {
    af_array a = VECTOR(f32, NAN, 2, NAN, 1), out;
    EXPECT_VECTOR(CALL(af_scan, a, 0, AF_BINARY_MIN, true), f32, INFINITY, 2, 2, 1);
    FAILS(AF_ERR_ARG, af_scan(&out, a, 0, 4, true), "af_binary_op");
    FAILS(AF_ERR_ARG, af_accum(&out, a, 4), "dim is 4");
    FAILS(AF_ERR_TYPE, af_scan_by_key(&out, a, a, 0, AF_BINARY_ADD, true), "key is f32");
    FAILS(AF_ERR_ARG, af_scan_by_key(&out, VECTOR(s32, 1), a, 0, AF_BINARY_ADD, true), "one shape");
}

Test(scan, differences) {
    EACH_TESTED_TYPE (type, f32) {
        if (type == b8) continue;
        af_array a = make(type, DIMS(4, 2), NUMBERS(1, 2, 4, 8, 3, 5, 9, 19));
        EXPECT_ARRAY(CALL(af_diff1, a, 0), type, DIMS(3, 2), NUMBERS(1, 2, 4, 2, 4, 10), 0);
        EXPECT_ARRAY(CALL(af_diff2, a, 0), type, DIMS(2, 2), NUMBERS(1, 2, 2, 6), 0);
        EXPECT_VECTOR(CALL(af_diff1, a, 1), type, 2, 3, 5, 11);
        cr_expect_eq(count_of(dims_of(CALL(af_diff2, a, 1))), 0);
    }
    EXPECT_VECTOR(CALL(af_diff1, VECTOR(b8, 1, 0, 0, 1), 0), b8, 1, 0, 1);
}

typedef af_err ByKey(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim);

// Reduces the values as a column and as two rows, with keys in three runs.
static void check_by_key(ByKey *function, af_array values, af_dtype type, const Number *expected) {
    af_array keys = VECTOR(s32, 5, 5, -1, 5, 5, 5), keys_out, out;
    OK(function(&keys_out, &out, keys, values, 0));
    EXPECT_VECTOR(keep(keys_out), s32, 5, -1, 5);
    EXPECT_ARRAY(keep(out), type, DIMS(3), expected, 0);
    af_array rows = CALL(af_tile, CALL(af_moddims, values, 2, (dim_t[]){1, 6}), 2, 1, 1, 1);
    OK(function(&keys_out, &out, keys, rows, 1));
    EXPECT_VECTOR(keep(keys_out), s32, 5, -1, 5);
    const Number *e = expected;
    EXPECT_ARRAY(keep(out), type, DIMS(2, 3), NUMBERS(e[0], e[0], e[1], e[1], e[2], e[2]), 0);
}

static af_err sum_with_ten(af_array *keys_out, af_array *out, af_array keys, af_array vals,
                           int dim) {
    return af_sum_by_key_nan(keys_out, out, keys, vals, dim, 10);
}

static af_err product_with_ten(af_array *keys_out, af_array *out, af_array keys, af_array vals,
                               int dim) {
    return af_product_by_key_nan(keys_out, out, keys, vals, dim, 10);
}

Test(scan, runs_of_equal_keys_are_reduced) {
    EACH_TESTED_TYPE (type, f32) {
        af_array a = VECTOR(type, 3, 2, 0, 4, 0, 7);
        check_by_key(af_count_by_key, a, u32, NUMBERS(2, 0, 2));
        check_by_key(af_all_true_by_key, a, b8, NUMBERS(1, 0, 0));
        check_by_key(af_any_true_by_key, a, b8, NUMBERS(1, 0, 1));
        if (type == b8) continue;
        check_by_key(af_sum_by_key, a, total_type(type), NUMBERS(5, 0, 11));
        check_by_key(af_product_by_key, a, total_type(type), NUMBERS(6, 0, 0));
        check_by_key(af_min_by_key, a, type, NUMBERS(2, 0, 0));
        check_by_key(af_max_by_key, a, type, NUMBERS(3, 0, 7));
    }
    af_array a = VECTOR(f32, 3, NAN, 1, 4, 2, NAN), keys, out;
    check_by_key(sum_with_ten, a, f32, NUMBERS(13, 1, 16));
    check_by_key(product_with_ten, a, f32, NUMBERS(30, 1, 80));
    FAILS(AF_ERR_ARG, af_sum_by_key(&keys, &out, VECTOR(s32, 1, 2), a, 0), "as long as");
}

// Sums and maxima along dimension 1, of runs whose lengths come round in turn.
static void check_runs(af_dtype key_type, af_dtype type, Dims dims, const int lengths[4]) {
    dim_t inner = dims.n[0], length = dims.n[1], count = 0;
    Number *keys = scratch(length * sizeof *keys), *run_keys = scratch(length * sizeof *keys);
    dim_t *runs = scratch(length * sizeof *runs);
    for (dim_t k = 0; k < length; count++) {
        run_keys[count] = count % 3;
        for (int i = 0; i < lengths[count % 4] && k < length; i++, k++) {
            keys[k] = run_keys[count];
            runs[k] = count;
        }
    }
    Dims reduced = DIMS(inner, count, dims.n[2]);
    Number *values = random_numbers(type, count_of(dims), 0, 1e5);
    Number *sums = scratch(2 * count_of(reduced) * sizeof *sums), *most = sums + count_of(reduced);
    for (dim_t i = 0; i < count_of(dims); i++) {
        dim_t at = i % inner + inner * (runs[i / inner % length] + i / inner / length * count);
        sums[at] += values[i];
        if (creall(values[i]) > creall(most[at])) most[at] = values[i];
    }
    af_array k = make(key_type, DIMS(length), keys), a = make(type, dims, values), keys_out, out;
    for (int greatest = 0; greatest < 2; greatest++) {
        OK((greatest ? af_max_by_key : af_sum_by_key)(&keys_out, &out, k, a, 1));
        EXPECT_ARRAY(keep(keys_out), key_type, DIMS(count), run_keys, 0);
        EXPECT_ARRAY(keep(out), type, reduced, greatest ? most : sums, 16 * epsilon_of(type));
    }
}

// The CPU cuts lines into chunks of 4096, and takes 256 of them side by side.
Test(scan, runs_cross_chunks) {
    check_runs(s32, f32, DIMS(1, 20011), (int[]){4096, 1, 9000, 70});
    if (!at_full_size()) return;
    check_runs(u8, s32, DIMS(1, 8192, 2), (int[]){1, 1, 2, 1});
    check_runs(s64, f64, DIMS(3, 4097, 2), (int[]){4000, 33, 5, 99});
    check_runs(s16, u64, DIMS(9, 8200), (int[]){8195, 1, 2, 3});
    check_runs(u32, f32, DIMS(259, 9, 2), (int[]){2, 1, 4, 9});
}

Test(scan, ragged_maximum_looks_only_within_each_length) {
    EACH_TESTED_TYPE (type, f32) {
        if (type == b8) continue;
        af_array a = make(type, DIMS(3, 4), NUMBERS(1, 5, 9, 4, 4, 2, 1, 2, 3, 6, 7, 8)), out, at;
        OK(af_max_ragged(&out, &at, a, make(u32, DIMS(1, 4), NUMBERS(2, 3, 99, 0)), 0));
        EXPECT_ARRAY(keep(out), type, DIMS(1, 4), NUMBERS(5, 4, 3, 6), 0);
        EXPECT_ARRAY(keep(at), u32, DIMS(1, 4), NUMBERS(1, 0, 2, 0), 0);
        FAILS(AF_ERR_ARG, af_max_ragged(&out, &at, a, VECTOR(u32, 1, 1), 1), "must be 3");
    }
}

FORM(accum, af_accum(out, in[0], 1))
FORM(scan, af_scan(out, in[0], 0, AF_BINARY_MAX, false))
FORM(scan_by_key, af_scan_by_key(out, in[0], in[1], 0, AF_BINARY_ADD, true))
FORM(diff1, af_diff1(out, in[0], 0))
FORM(diff2, af_diff2(out, in[0], 1))
FORM(sum, af_sum_by_key(out, out + 1, in[0], in[1], 0))
FORM(product, af_product_by_key(out, out + 1, in[0], in[1], 0))
FORM(sum_nan, sum_with_ten(out, out + 1, in[0], in[1], 0))
FORM(product_nan, product_with_ten(out, out + 1, in[0], in[1], 0))
FORM(min, af_min_by_key(out, out + 1, in[0], in[1], 0))
FORM(max, af_max_by_key(out, out + 1, in[0], in[1], 0))
FORM(count, af_count_by_key(out, out + 1, in[0], in[1], 0))
FORM(all, af_all_true_by_key(out, out + 1, in[0], in[1], 0))
FORM(any, af_any_true_by_key(out, out + 1, in[0], in[1], 0))
FORM(ragged, af_max_ragged(out, out + 1, in[0], in[1], 1))

Test(scan, takes_every_form_of_array) {
    const FormArgument matrix = SOME(f32, 9, 5), keys = {s32, DIMS(9), 0, 1.9};
    const FormCase cases[] = {
        {FORM_OF(accum), {matrix}},
        {FORM_OF(scan), {matrix}},
        {FORM_OF(scan_by_key), {{s32, DIMS(9, 5), 0, 1.9}, matrix}},
        {FORM_OF(diff1), {matrix}},
        {FORM_OF(diff2), {matrix}},
        {FORM_OF(sum), {keys, matrix}},
        {FORM_OF(product), {keys, matrix}},
        {FORM_OF(sum_nan), {keys, matrix}},
        {FORM_OF(product_nan), {keys, matrix}},
        {FORM_OF(min), {keys, matrix}},
        {FORM_OF(max), {keys, matrix}},
        {FORM_OF(count), {keys, matrix}},
        {FORM_OF(all), {keys, matrix}},
        {FORM_OF(any), {keys, matrix}},
        {FORM_OF(ragged), {matrix, SOME(u32, 9)}},
    };
    check_forms(cases, LENGTH(cases));
}
