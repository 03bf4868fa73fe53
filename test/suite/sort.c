// Sorting, top-k, medians and sets, against the C library's qsort.
#include "support/forms.h"

SUITE(sort);

typedef struct {
    long double value;
    dim_t position;
} Item;

static int direction;

static int compare_items(const void *left, const void *right) {
    const Item *a = left, *b = right;
    int order = isnan(a->value) || isnan(b->value) ? !!isnan(a->value) - !!isnan(b->value)
                                                   : (a->value > b->value) - (a->value < b->value);
    return order ? direction * order : a->position < b->position ? -1 : 1;
}

// The first `count` of each line's sorted order, from rank `first`.
typedef struct {
    Dims dims;
    Number *values, *positions;
} Ranks;

static Ranks ranks_of(af_array a, int dim, bool ascending, dim_t first, dim_t count) {
    Dims dims = dims_of(a);
    dim_t length = dims.n[dim], stride = 1;
    for (int d = 0; d < dim; d++) stride *= dims.n[d];
    Ranks ranks = {dims};
    ranks.dims.n[dim] = count;
    ranks.values = scratch(2 * count_of(ranks.dims) * sizeof(Number));
    ranks.positions = ranks.values + count_of(ranks.dims);
    const Number *in = values_of(a);
    Item *items = scratch(length * sizeof *items);
    direction = ascending ? 1 : -1;
    for (dim_t line = 0; line < count_of(dims) / length; line++) {
        dim_t x = line % stride, z = line / stride;
        for (dim_t k = 0; k < length; k++) items[k] = (Item){in[x + stride * (k + length * z)], k};
        qsort(items, length, sizeof *items, compare_items);
        for (dim_t k = 0; k < count; k++) {
            ranks.values[x + stride * (k + count * z)] = items[first + k].value;
            ranks.positions[x + stride * (k + count * z)] = items[first + k].position;
        }
    }
    return ranks;
}

static void expect_ranks(af_array values, af_array positions, af_dtype type, Ranks ranks) {
    EXPECT_ARRAY(keep(values), type, ranks.dims, ranks.values, 0);
    EXPECT_ARRAY(keep(positions), u32, ranks.dims, ranks.positions, 0);
}

static void check_sort(af_array a, int dim, bool ascending) {
    Ranks ranks = ranks_of(a, dim, ascending, 0, dims_of(a).n[dim]);
    EXPECT_ARRAY(CALL(af_sort, a, dim, ascending), type_of(a), ranks.dims, ranks.values, 0);
    af_array values, positions;
    OK(af_sort_index(&values, &positions, a, dim, ascending));
    expect_ranks(values, positions, type_of(a), ranks);
}

static void check_top(af_array a, int dim, int k, bool least) {
    af_array values, positions;
    OK(af_topk(&values, &positions, a, k, dim, least ? AF_TOPK_MIN : AF_TOPK_STABLE_MAX));
    expect_ranks(values, positions, type_of(a), ranks_of(a, dim, least, 0, k));
}

static void check_median(af_array a, int dim) {
    dim_t length = dims_of(a).n[dim];
    Ranks low = ranks_of(a, dim, true, (length - 1) / 2, 1),
          high = ranks_of(a, dim, true, length / 2, 1);
    for (dim_t i = 0; i < count_of(low.dims); i++)
        low.values[i] = (low.values[i] + high.values[i]) / 2;
    af_dtype type = type_of(a);
    if (length > 1 && !is_floating_type(type)) type = size_of(type) == 8 ? f64 : f32;
    EXPECT_ARRAY(CALL(af_median, a, dim), type, low.dims, low.values, epsilon_of(type));
}

// Each line holds every byte three times, scrambled, and one more of the least.
Test(sort, long_lines_of_bytes) {
    enum { SIZE = 3 * 256 + 1 };
    if (!at_full_size()) cr_skip_test("only at full size");
    for (int least = -128; least <= 0; least += 128) {
        af_dtype type = least ? s8 : u8;
        Number values[2 * SIZE], rising[2 * SIZE], falling[2 * SIZE];
        for (int i = 0; i < 2 * SIZE; i++) {
            values[i] = least + i / 2 * 77 % 256; // NOLINT(bugprone-integer-division)
            rising[i] = falling[2 * SIZE - 1 - i] =
                least + (i / 2 - 1) / 3; // NOLINT(bugprone-integer-division)
        }
        af_array a = make(type, DIMS(2, SIZE), values);
        EXPECT_ARRAY(CALL(af_sort, a, 1, true), type, DIMS(2, SIZE), rising, 0);
        EXPECT_ARRAY(CALL(af_sort, a, 1, false), type, DIMS(2, SIZE), falling, 0);
        EXPECT_VECTOR(CALL(af_median, a, 1), f32, least + 127, least + 127);
    }
}

Test(sort, every_type_along_every_dimension) {
    EACH_TESTED_TYPE (type, f32, f64, u8) {
        af_array a = random_array(type, DIMS(37, 6, 3, 2), is_signed_type(type) ? -20 : 0, 20), out;
        if (is_complex_type(type)) {
            FAILS(AF_ERR_TYPE, af_sort(&out, a, 0, true), "real type");
            continue;
        }
        for (int dim = 0; dim < 4; dim++) {
            check_sort(a, dim, dim % 2);
            check_top(a, dim, 2, dim % 2);
            check_median(a, dim);
        }
    }
}

Test(sort, every_short_length) {
    int step = at_full_size() ? 1 : 32;
    for (int length = 1; length < 300; length += step) {
        af_array a = random_array(length % 3 ? f32 : f64, DIMS(length, 2), -1, 1);
        check_sort(a, 0, length % 2);
        check_top(a, 0, 1 + length / 7, length % 2);
        check_median(a, 0);
    }
}

Test(sort, long_lines_in_awkward_orders) {
    dim_t length = at_full_size() ? 132001 : 2501;
    Number *values = scratch(length * sizeof *values);
    for (int pattern = 0; pattern < 6; pattern++) {
        for (dim_t i = 0; i < length; i++) {
            dim_t choices[] = {i * i * 7919 % 1000003, i, -i, 7, i % 3, llabs(i - length / 2)};
            values[i] = choices[pattern];
        }
        af_array a = make(pattern % 2 ? s32 : f64, DIMS(length), values);
        if (!pattern) check_sort(make(s64, DIMS(length), values), 0, false);
        check_sort(a, 0, true);
        check_top(a, 0, 300, pattern < 3);
        check_top(a, 0, 20, pattern > 2);
        check_median(a, 0);
    }
}

// The CPU bounds a long line's median by a sample. Here all that it samples is far too low or high.
Test(sort, median_survives_a_misleading_sample) {
    const dim_t length = at_full_size() ? 132000 : 2500, step = 50;
    Number *values = random_numbers(f32, length, 1, 2);
    for (int side = 0; side < 2; side++) {
        for (dim_t i = 0; i < length / step; i++) {
            values[i * step + ((uint32_t)(i * 2654435769U) * step >> 32)] = 3 * side;
        }
        check_median(make(f32, DIMS(length), values), 0);
    }
}

Test(sort, one_element_out_of_order_is_noticed) {
    enum { COUNT = 2500 };
    Number *values = scratch(COUNT * sizeof *values);
    const int places[] = {1, 64, 65, 1000, COUNT - 1};
    for (int p = 0; p < LENGTH(places); p++) {
        for (int i = 0; i < COUNT; i++) values[i] = i == places[p] ? i - 2 : i;
        check_sort(make(p % 2 ? s32 : f64, DIMS(COUNT), values), 0, true);
    }
}

Test(sort, extremes_of_each_type_keep_their_order) {
    af_array special = VECTOR(f32, 1, -0.0, -NAN, INFINITY, 0, NAN, -INFINITY, -0.0, -1e-45, 3);
    check_sort(special, 0, true);
    check_sort(special, 0, false);
    check_top(special, 0, 2, false);
    af_array zeros, positions;
    OK(af_sort_index(&zeros, &positions, VECTOR(f32, -0.0, 0), 0, true));
    cr_expect(signbit(creall(values_of(keep(zeros))[0])) && !signbit(creall(values_of(zeros)[1])));
    keep(positions);
    check_sort(VECTOR(f64, 1 + 0x1p-52, NAN, 1, -NAN, 0, -0.0, 1 + 0x1p-51, 1), 0, true);
    check_sort(VECTOR(s64, INT64_MAX, 0, INT64_MIN, INT64_MAX - 1, -1, INT64_MAX), 0, true);
    check_sort(VECTOR(u64, UINT64_MAX, 0, 1ULL << 63, UINT64_MAX - 1, 1), 0, false);
    check_sort(VECTOR(u32, UINT32_MAX, 0, 1U << 31, 1), 0, true);
    EXPECT_VECTOR(CALL(af_sort, VECTOR(f32, 1, 3, NAN, 2), 0, true), f32, 1, 2, 3, NAN);
    EXPECT_VECTOR(CALL(af_median, VECTOR(f32, 0x1p127, 0x1p127), 0), f32, 0x1p127);
}

Test(sort, values_follow_their_keys) {
    af_array keys = make(s32, DIMS(2, 3), NUMBERS(2, 9, 1, 8, 2, 7)), sorted, moved;
    EACH_TESTED_TYPE (type, c64) {
        af_array values = random_array(type, DIMS(2, 3), 0, 99);
        const Number *v = values_of(values);
        OK(af_sort_by_key(&sorted, &moved, keys, values, 1, true));
        EXPECT_ARRAY(keep(sorted), s32, DIMS(2, 3), NUMBERS(1, 7, 2, 8, 2, 9), 0);
        EXPECT_ARRAY(keep(moved), type, DIMS(2, 3), NUMBERS(v[2], v[5], v[0], v[3], v[4], v[1]), 0);
    }
    FAILS(AF_ERR_SIZE, af_sort_by_key(&sorted, &moved, keys, VECTOR(f32, 1), 0, true), "one shape");
}

// The values tell their places along `dim`.
static void check_by_key(af_array keys, af_dtype type, int dim, bool ascending) {
    Ranks ranks = ranks_of(keys, dim, ascending, 0, dims_of(keys).n[dim]);
    af_array values = CALL(af_cast, CALL(af_range, 4, ranks.dims.n, dim, s32), type), sorted, moved;
    OK(af_sort_by_key(&sorted, &moved, keys, values, dim, ascending));
    EXPECT_ARRAY(keep(sorted), type_of(keys), ranks.dims, ranks.values, 0);
    EXPECT_ARRAY(keep(moved), type, ranks.dims, ranks.positions, 0);
}

Test(sort, keys_in_a_narrow_range) {
    if (!at_full_size()) cr_skip_test("only at full size");
    check_by_key(random_array(s32, DIMS(33001), -2500, 2500), f32, 0, true);
    check_by_key(random_array(u32, DIMS(1, 2051, 3), 0x1p31 - 9, 0x1p31 + 9), f64, 1, false);
    check_by_key(random_array(s8, DIMS(2, 2049), -128, 127), s32, 1, true);
    check_by_key(random_array(b8, DIMS(2049), 0, 1.9), c64, 0, false);
    check_by_key(random_array(u64, DIMS(2049), 0, 99), s16, 0, true);
    check_by_key(filled(s32, DIMS(2048), 7), u32, 0, true);
    check_by_key(random_array(s64, DIMS(16385, 2), -1e6, 1e6), c32, 0, false);
    check_sort(random_array(s64, DIMS(16387), -4e9, 4e9), 0, true);
    check_sort(CALL(af_cast, random_array(s32, DIMS(4099), 64, 200), f32), 0, false);

    Number zeros[2048] = {-0.0};
    af_array sorted, positions;
    OK(af_sort_index(&sorted, &positions, make(f32, DIMS(2048), zeros), 0, true));
    keep(positions);
    cr_expect(signbit(creall(values_of(keep(sorted))[0])) &&
              !signbit(creall(values_of(sorted)[1])));
}

Test(sort, top_and_median_check_their_arguments) {
    af_array row = make(s32, DIMS(1, 4), NUMBERS(4, 16777217, 1, 16777218)), values, positions;
    OK(af_topk(&values, &positions, row, 1, -1, AF_TOPK_DEFAULT));
    expect_ranks(values, positions, s32, ranks_of(row, 1, false, 0, 1));
    FAILS(AF_ERR_ARG, af_topk(&values, &positions, row, 5, 1, AF_TOPK_MAX), "1 to 4");
    FAILS(AF_ERR_ARG, af_topk(&values, &positions, row, 0, 1, AF_TOPK_MAX), "k is 0");
    FAILS(AF_ERR_ARG, af_topk(&values, &positions, row, 1, 1, 3), "af_topk_function");
    double median;
    OK(af_median_all(&median, NULL, row));
    cr_expect_eq(median, 8388610.5);
    FAILS(AF_ERR_ARG, af_median_all(&median, NULL, filled(f32, DIMS(0), 0)), "empty");
}

Test(sort, sets) {
    EACH_TESTED_TYPE (type, f32) {
        if (type == b8 || is_complex_type(type)) continue;
        af_array a = make(type, DIMS(1, 6), NUMBERS(5, 1, 5, 3, 1, 8)),
                 b = VECTOR(type, 8, 2, 2, 1);
        af_array empty = filled(type, DIMS(0), 0), unique = CALL(af_set_unique, a, false);
        EXPECT_VECTOR(unique, type, 1, 3, 5, 8);
        EXPECT_VECTOR(CALL(af_set_unique, VECTOR(type, 1, 1, 2), true), type, 1, 2);
        EXPECT_VECTOR(CALL(af_set_union, a, b, false), type, 1, 2, 3, 5, 8);
        EXPECT_VECTOR(CALL(af_set_union, empty, b, false), type, 1, 2, 8);
        EXPECT_VECTOR(CALL(af_set_intersect, a, b, false), type, 1, 8);
        EXPECT_VECTOR(CALL(af_set_intersect, unique, VECTOR(type, 3, 4), true), type, 3);
        cr_expect_eq(count_of(dims_of(CALL(af_set_intersect, a, empty, false))), 0);
    }
    af_array out;
    FAILS(AF_ERR_ARG, af_set_unique(&out, filled(f32, DIMS(2, 2), 1), false), "vector");
    FAILS(AF_ERR_ARG, af_set_union(&out, VECTOR(f32, 1), VECTOR(s32, 1), true), "one type");
}

static double real;

FORM(sort, af_sort(out, in[0], 0, true))
FORM(sort_index, af_sort_index(out, out + 1, in[0], 1, false))
FORM(sort_by_key, af_sort_by_key(out, out + 1, in[0], in[1], 0, true))
FORM(unique, af_set_unique(out, in[0], false))
FORM(unique_sorted, af_set_unique(out, in[0], true))
FORM(set_union, af_set_union(out, in[0], in[1], false))
FORM(intersect, af_set_intersect(out, in[0], in[1], false))
FORM(topk, af_topk(out, out + 1, in[0], 2, 0, AF_TOPK_MAX))
FORM(median, af_median(out, in[0], 0))
FORM(median_all, number_result(out, af_median_all(&real, NULL, in[0]), &real, NULL))

Test(sort, takes_every_form_of_array) {
    const FormArgument matrix = SOME(f32, 9, 5), set = SOME(s32, 11);
    const FormCase cases[] = {
        {FORM_OF(sort), {matrix}},
        {FORM_OF(sort_index), {matrix}},
        {FORM_OF(sort_by_key), {matrix, matrix}},
        {FORM_OF(unique), {set}},
        {FORM_OF(unique_sorted), {set}},
        {FORM_OF(set_union), {set, set}},
        {FORM_OF(intersect), {set, set}},
        {FORM_OF(topk), {matrix}},
        {FORM_OF(median), {matrix}},
        {FORM_OF(median_all), {matrix}},
    };
    check_forms(cases, LENGTH(cases));
}
