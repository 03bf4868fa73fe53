// Scattering with a reduction, assignment that broadcasts, and the checking of indices.
#include "support/forms.h"

SUITE(scatter);

static Number combined(af_binary_op op, Number a, Number b) {
    return op == AF_BINARY_ADD   ? a + b
           : op == AF_BINARY_MUL ? a * b
           : op == AF_BINARY_MIN ? fminl(creall(a), creall(b))
                                 : fmaxl(creall(a), creall(b));
}

// Whole numbers, so that the order of a sum does not matter.
static Number *whole_numbers(af_dtype type, dim_t count) {
    Number *values = random_numbers(s32, count, type == u64 ? 0 : -4, 5);
    for (dim_t i = 0; i < count; i++)
        values[i] = rounded(type, values[i] + (is_complex_type(type) ? I * (i % 3) : 0));
    return values;
}

static void check(af_dtype type, Dims dims, int dim, af_dtype list_type, dim_t length, Dims given,
                  af_binary_op op) {
    Dims picked = dims;
    picked.n[dim] = length;
    Number *list = random_numbers(s32, length, 0, (double)dims.n[dim] - 1);
    Number *totals = whole_numbers(type, count_of(dims));
    Number *values = whole_numbers(type, count_of(given));
    af_array in = make(type, dims, totals);
    af_array out = CALL(afx_scatter, in, make(list_type, DIMS(length), list),
                        make(type, given, values), dim, op);
    EXPECT_ARRAY(in, type, dims, totals, 0);
    for (dim_t i = 0; i < count_of(picked); i++) {
        Dims at = coordinates_of(picked, i);
        Number value = values[position_of(given, at)];
        at.n[dim] = (dim_t)creall(list[at.n[dim]]);
        Number *total = &totals[position_of(dims, at)];
        *total = rounded(type, combined(op, *total, value));
    }
    EXPECT_ARRAY(out, type, dims, totals, 0);
}

Test(scatter, every_repeat_counts_in_every_type) {
    EACH_TESTED_TYPE (type, f32) {
        if (type == b8) continue;
        check(type, DIMS(9), 0, s32, 30, DIMS(30), AF_BINARY_ADD);
        if (is_complex_type(type)) continue;
        check(type, DIMS(9), 0, s32, 30, DIMS(30), AF_BINARY_MAX);
        if (at_full_size()) check(type, DIMS(9), 0, u32, 30, DIMS(30), AF_BINARY_MIN);
    }
    af_array list = VECTOR(s32, 2, 0, 2);
    if (!at_full_size()) return;
    EXPECT_VECTOR(
        CALL(afx_scatter, VECTOR(c64, 1, 2, 3), list, VECTOR(c64, I, 5, I), 0, AF_BINARY_MUL), c64,
        5, 2, -3);
    EXPECT_VECTOR(
        CALL(afx_scatter, VECTOR(b8, 0, 0, 0), list, VECTOR(b8, 1, 0, 1), 0, AF_BINARY_ADD), b8, 0,
        0, 1);
}

Test(scatter, goes_along_any_dimension_and_broadcasts) {
    check(f32, DIMS(3, 5, 2), 1, s32, 24, DIMS(3, 24, 2), AF_BINARY_ADD);
    if (!at_full_size()) return;
    for (af_binary_op op = AF_BINARY_ADD; op <= AF_BINARY_MAX; op++) {
        check(f32, DIMS(7, 3), 0, s64, 11, DIMS(11, 3), op);
        check(f32, DIMS(7, 3), 0, f32, 11, DIMS(1, 3), op);
        check(f64, DIMS(600, 4), 1, u8, 9, DIMS(600, 9), op);
        check(f32, DIMS(600, 2), 1, u64, 9, DIMS(1), op);
        check(s32, DIMS(2, 3, 2, 4), 3, s32, 6, DIMS(2, 1, 2, 6), op);
        check(s8, DIMS(2, 5), 1, s32, 300, DIMS(2, 300), op);
        check(u16, DIMS(3, 5), 1, s32, 300, DIMS(1), op);
        check(s32, DIMS(1), 0, s32, 1, DIMS(1), op);
        check(f32, DIMS(3, 40), 0, s32, 1, DIMS(1), op);
    }
    check(c64, DIMS(3, 5, 2), 1, s32, 7, DIMS(1, 7), AF_BINARY_ADD);
}

Test(scatter, a_long_list_goes_in_parts) {
    if (!at_full_size()) return;
    check(f32, DIMS(100), 0, s32, 140001, DIMS(140001), AF_BINARY_ADD);
    check(f64, DIMS(1000, 2), 0, s64, 70001, DIMS(70001, 2), AF_BINARY_MIN);
    check(s32, DIMS(5, 3000), 1, u32, 30011, DIMS(5, 30011), AF_BINARY_ADD);
    check(s8, DIMS(100), 0, s32, 140001, DIMS(140001), AF_BINARY_ADD);
    check(f64, DIMS(70001), 0, s32, 999, DIMS(999), AF_BINARY_MAX);
    const dim_t odd = 140001;
    EXPECT_VECTOR(CALL(afx_scatter, VECTOR(s32, 3, 5), CALL(af_constant, 1, 1, &odd, s32),
                       VECTOR(s32, -1), 0, AF_BINARY_MUL),
                  s32, 3, -5);
    const dim_t many = (1 << 24) + 10;
    EXPECT_VECTOR(CALL(afx_scatter, VECTOR(f32, 0), CALL(af_constant, 0, 1, &many, s32),
                       VECTOR(f32, 1), 0, AF_BINARY_ADD),
                  f32, many);
}

Test(scatter, extremes_skip_nan) {
    af_array in = VECTOR(f32, NAN, NAN, NAN, 1, NAN), list = VECTOR(s32, 0, 1, 0, 3, 4);
    af_array values = VECTOR(f32, -2, NAN, NAN, NAN, -INFINITY);
    EXPECT_VECTOR(CALL(afx_scatter, in, list, values, 0, AF_BINARY_MAX), f32, -2, NAN, NAN, 1,
                  -INFINITY);
}

Test(scatter, takes_positions_as_lookup_does) {
    af_array in = VECTOR(f32, 0, 0, 0), out, none = make(s32, DIMS(0), NULL);
    af_array row = make(f32, DIMS(1, 2), NUMBERS(1, 2)), list = VECTOR(s32, -1, 3);
    EXPECT_VECTOR(CALL(afx_scatter, in, list, row, 0, AF_BINARY_ADD), f32, 1, 0, 2);
    if (at_full_size()) {
        EXPECT_VECTOR(CALL(afx_scatter, in, VECTOR(s64, INT64_MIN, 4), row, 0, AF_BINARY_ADD), f32,
                      0, 3, 0);
    }
    EXPECT_VECTOR(CALL(afx_scatter, in, none, none, 0, AF_BINARY_ADD), f32, 0, 0, 0);
    FAILS(AF_ERR_SIZE, afx_scatter(&out, in, list, in, 0, AF_BINARY_ADD),
          "pick 2x1, but values is 3x1");
    FAILS(AF_ERR_SIZE, afx_scatter(&out, none, list, list, 0, AF_BINARY_ADD), "empty");
    FAILS(AF_ERR_ARG, afx_scatter(&out, in, VECTOR(b8, 1), row, 0, AF_BINARY_ADD), "b8");
    FAILS(AF_ERR_TYPE, afx_scatter(&out, in, list, VECTOR(c32, I), 0, AF_BINARY_ADD),
          "values is c32");
    FAILS(AF_ERR_TYPE, afx_scatter(&out, VECTOR(c32, I), list, row, 0, AF_BINARY_MAX), "in is c32");
}

FORM(scatter, afx_scatter(out, in[0], in[1], in[2], 1, AF_BINARY_ADD))

Test(scatter, takes_every_form_of_array) {
    if (!at_full_size()) return;
    const FormCase cases[] = {
        {FORM_OF(scatter), {SOME(f32, 4, 10), SOME(s32, 6), SOME(f32, 4, 6)}},
    };
    check_forms(cases, LENGTH(cases));
}

static const af_index_t all = {.idx.seq = {1, 1, 0}, .isSeq = true};

static af_array assigned(af_array a, af_index_t rows, af_index_t columns, af_array values) {
    return CALL(af_assign_gen, CALL(af_copy_array, a), 2, (af_index_t[]){rows, columns}, values);
}

Test(scatter, assignment_broadcasts_its_right_side) {
    af_array a = make(f32, DIMS(2, 3), NUMBERS(1, 2, 3, 4, 5, 6)), out = NULL;
    af_array column = VECTOR(f32, 8, 9), row = make(f32, DIMS(1, 2), NUMBERS(8, 9));
    const af_index_t ends[] = {{.idx.seq = {2, 0, -2}, .isSeq = true},
                               {.idx.arr = VECTOR(s32, 2, 0)}};
    for (int i = 0; i < LENGTH(ends); i++) {
        EXPECT_ARRAY(assigned(a, all, ends[i], column), f32, DIMS(2, 3), NUMBERS(8, 9, 3, 4, 8, 9),
                     0);
        EXPECT_ARRAY(assigned(a, all, ends[i], row), f32, DIMS(2, 3), NUMBERS(9, 9, 3, 4, 8, 8), 0);
    }
    EXPECT_ARRAY(assigned(a, (af_index_t){.idx.arr = VECTOR(s32, 1, 0)}, ends[1], row), f32,
                 DIMS(2, 3), NUMBERS(9, 9, 3, 4, 8, 8), 0);
    // A vector of as many elements as the block still fills it in order.
    EXPECT_ARRAY(assigned(a, all, ends[0], VECTOR(f32, -1, -2, -3, -4)), f32, DIMS(2, 3),
                 NUMBERS(-3, -4, 3, 4, -1, -2), 0);
    FAILS(AF_ERR_SIZE, af_assign_gen(&out, a, 2, (af_index_t[]){all, all}, row),
          "pick 2x3, but rhs is 1x2");
    af_array own = CALL(af_index, a, 2, (af_seq[]){{1, 1, 1}, af_span});
    OK(af_assign_seq(&a, a, 2, (af_seq[]){af_span, af_span}, own));
    EXPECT_ARRAY(a, f32, DIMS(2, 3), NUMBERS(2, 2, 4, 4, 6, 6), 0);
}

Test(scatter, assignment_broadcasts_into_memory_that_overlaps_itself) {
    if (active_backend() != AF_BACKEND_CPU) return;
    float memory[] = {0, 0, 0};
    af_array a = CALL(afx_wrap_array, memory, 0, 2, DIMS(2, 2).n, DIMS(1, 1).n, f32, NULL, NULL);
    OK(af_assign_seq(&a, a, 2, (af_seq[]){af_span, af_span}, make(f32, DIMS(1, 2), NUMBERS(8, 9))));
    cr_expect(memory[0] == 8 && memory[1] == 9 && memory[2] == 9);
}

Test(scatter, checked_indices_must_lie_inside) {
    af_array x = VECTOR(f32, 0, 1, 2, 3, 4), m = filled(f32, DIMS(2, 3), 0), out = NULL;
    af_array one = VECTOR(f32, -1), seven = VECTOR(s32, 4, 7, 9), none = make(f32, DIMS(0), NULL);
    const af_index_t list = {.idx.arr = seven};
    setenv("AF_CHECK_INDICES", "1", true);
    const char *words = "index 7 is outside dimension 0, whose extent is 5; it is element 1";
    FAILS(AF_ERR_SIZE, af_assign_gen(&x, x, 1, &list, one), words);
    FAILS(AF_ERR_SIZE, af_index_gen(&out, x, 1, &list), words);
    FAILS(AF_ERR_SIZE, af_lookup(&out, x, seven, 0), words);
    FAILS(AF_ERR_SIZE, afx_scatter(&out, x, seven, one, 0, AF_BINARY_ADD), words);
    FAILS(AF_ERR_SIZE, af_index_gen(&out, m, 2, (af_index_t[]){all, list}),
          "index 4 is outside dimension 1, whose extent is 3");
    FAILS(AF_ERR_SIZE, af_assign_gen(&m, m, 1, &list, one),
          "index 7 is outside the flattened array, whose extent is 6");
    FAILS(AF_ERR_SIZE, af_assign_gen(&none, none, 1, &list, one), "whose extent is 0");
    FAILS(AF_ERR_SIZE, af_assign_seq(&none, none, 1, &(af_seq){3, 3, 1}, one), "has 0 there");
    FAILS(AF_ERR_SIZE, af_lookup(&out, x, VECTOR(s32, 0, -1), 0), "index -1 is");
    EXPECT_VECTOR(CALL(af_lookup, x, VECTOR(s32, 4, 0), 0), f32, 4, 0);
    if (at_full_size()) {
        FAILS(AF_ERR_SIZE, af_lookup(&out, x, VECTOR(f32, 4.5, NAN), 0), "nan is outside");
        FAILS(AF_ERR_SIZE, af_lookup(&out, x, VECTOR(f32, -0.0, -0.5), 0), "index -0.5 is");
        FAILS(AF_ERR_SIZE, af_lookup(&out, x, VECTOR(u64, UINT64_MAX), 0),
              "index 18446744073709551615 is");
    }
    EXPECT_VECTOR(x, f32, 0, 1, 2, 3, 4);
    setenv("AF_CHECK_INDICES", "0", true);
    OK(af_assign_gen(&x, x, 1, &(af_index_t){.idx.arr = VECTOR(s32, 7)}, one));
    EXPECT_VECTOR(x, f32, 0, 1, -1, 3, 4);
}
