// When pending expressions are evaluated, and what they hold meanwhile.
#include "support/support.h"

SUITE(expressions);

static int sharers(af_array array) {
    int count;
    OK(af_get_data_ref_count(&count, array));
    return count;
}

static af_array stored(af_array array) {
    OK(af_eval(array));
    return array;
}

Test(expressions, reference_counts_follow_the_data) {
    af_array a = VECTOR(f32, 1, 2), retained = CALL(af_retain_array, a);
    cr_expect_eq(sharers(a), 2);
    drop(retained);
    af_array sum = CALL(af_add, a, VECTOR(f32, 3, 4), false);
    cr_expect(sharers(sum) == 0 && sharers(a) == 2);
    OK(af_eval(sum));
    cr_expect(sharers(sum) == 1 && sharers(a) == 1);
}

Test(expressions, a_reduction_allocates_only_its_result) {
    af_array a = stored(filled(f32, DIMS(100000), 3)), b = stored(filled(f32, DIMS(100000), 1));
    af_array difference = CALL(af_sub, a, b, false);
    af_array total = CALL(af_sum, CALL(af_mul, difference, difference, false), 0);
    size_t buffers;
    OK(af_device_mem_info(NULL, &buffers, NULL, NULL));
    cr_expect_eq(buffers, 3);
    EXPECT_VECTOR(total, f32, 400000);
}

Test(expressions, what_would_be_computed_twice_is_stored) {
    af_array a = VECTOR(f32, 1, 2), twice = CALL(af_add, a, a, false);
    double total;
    OK(af_sum_all(&total, NULL, twice));
    cr_expect(total == 6 && sharers(twice) == 0);
    OK(af_sum_all(&total, NULL, twice));
    cr_expect(total == 6 && sharers(twice) == 1);
}

Test(expressions, the_parts_of_what_is_stored_are_not_stored_too) {
    af_array x = stored(filled(f32, DIMS(100000), 1)), y = CALL(af_add, x, x, false);
    for (int i = 0; i < 3; i++) {
        af_array next = CALL(af_mul, y, y, false);
        drop(y);
        y = next;
    }
    double total;
    OK(af_sum_all(&total, NULL, y));
    OK(afx_mem_set_limit(0, live_bytes() * 5 / 2));
    OK(af_sum_all(&total, NULL, y));
    cr_expect(total == 256e5 && sharers(y) == 1);
}

static void *address_of(af_array array) {
    void *address;
    OK(af_get_raw_ptr(&address, array));
    return address;
}

Test(expressions, a_result_overwrites_only_an_input_that_nothing_else_needs) {
    enum { DYING, HELD, VIEWED, HELD_ABOVE, READ_ELSEWHERE, CASES };
    const Dims dims = DIMS(333, 301);
    const Number *values = random_numbers(s32, count_of(dims), -99, 99);
    Number *doubled = scratch(count_of(dims) * sizeof(Number)),
           *expected = scratch(count_of(dims) * sizeof(Number));
    for (dim_t i = 0; i < count_of(dims); i++) doubled[i] = 2 * values[i];
    for (dim_t i = 0; i < count_of(dims); i++) expected[i] = doubled[i] * values[i];
    for (int kind = 0; kind < CASES; kind++) {
        af_array a = make(f32, dims, values), twice = CALL(af_add, a, a, false);
        af_array result = CALL(af_mul, twice, a, false), other = a;
        void *address = address_of(a);
        if (kind == VIEWED) other = CALL(af_index, a, 2, (af_seq[]){af_span, af_span});
        if (kind == READ_ELSEWHERE) other = CALL(af_maxof, a, a, false);
        if (kind != HELD) drop(a);
        if (kind != HELD_ABOVE) drop(twice);
        EXPECT_ARRAY(result, f32, dims, expected, 0);
        cr_expect_eq(address_of(result) == address,
                     kind == DYING && active_backend() == AF_BACKEND_CPU);
        if (kind == HELD_ABOVE) EXPECT_ARRAY(twice, f32, dims, doubled, 0);
        else if (kind != DYING) EXPECT_ARRAY(other, f32, dims, values, 0);
    }
}

Test(expressions, a_result_does_not_overwrite_an_input_that_lies_differently) {
    const Dims dims = DIMS(333, 301);
    const struct {
        dim_t offset, strides[2];
    } layouts[] = {{0, {301, 1}}, {0, {1, 1}}, {5, {1, 333}}};
    for (int k = 0; k < LENGTH(layouts); k++) {
        const dim_t *strides = layouts[k].strides, room = 2 * count_of(dims);
        float *data = scratch(room * sizeof *data);
        for (dim_t i = 0; i < room; i++) data[i] = (float)i;
        Number *expected = scratch(count_of(dims) * sizeof *expected);
        for (dim_t i = 0; i < count_of(dims); i++) {
            Dims at = coordinates_of(dims, i);
            expected[i] = 2 * data[layouts[k].offset + at.n[0] * strides[0] + at.n[1] * strides[1]];
        }
        af_array a =
            CALL(af_create_strided_array, data, layouts[k].offset, 2, dims.n, strides, f32, afHost);
        af_array twice = CALL(af_add, a, a, false);
        drop(a);
        EXPECT_ARRAY(twice, f32, dims, expected, 0);
    }
}

Test(expressions, a_graph_does_not_hoard_its_inputs) {
    enum { ELEMENTS = 1 << 19, BYTES = 4 * ELEMENTS };
    af_array total = stored(filled(f32, DIMS(ELEMENTS), 0));
    for (int i = 1; i <= 90; i++) {
        af_array x = stored(filled(f32, DIMS(ELEMENTS), i)), next = CALL(af_add, total, x, false);
        drop(x);
        drop(total);
        total = next;
        cr_assert_leq(live_bytes(), 5 * BYTES);
    }
    float first;
    OK(af_get_scalar(&first, total));
    cr_expect_eq(first, 4095);
}

Test(expressions, long_chains_are_cut) {
    const int steps = at_full_size() ? 100000 : 1000;
    for (int manual = 0; manual <= 1; manual++) {
        OK(af_set_manual_eval_flag(manual));
        af_array x = VECTOR(s32, 0, 1), one = VECTOR(s32, 1, 1);
        for (int i = 0; i < steps; i++) {
            af_array next = CALL(af_add, one, x, false);
            drop(x);
            x = next;
        }
        EXPECT_VECTOR(x, s32, steps, steps + 1);
    }
}

Test(expressions, shared_parts_are_computed_once) {
    af_array x = VECTOR(u64, 1, 3);
    for (int i = 0; i < 60; i++) x = CALL(af_add, x, x, false);
    EXPECT_VECTOR(x, u64, 0x1p60L, 0x3p60L);
}

Test(expressions, a_graph_may_have_more_inputs_than_one_kernel) {
    af_array total = VECTOR(f32, 0, 0);
    for (int i = 1; i <= 45; i++) total = CALL(af_add, VECTOR(f32, i, 1), total, false);
    EXPECT_VECTOR(total, f32, 1035, 45);
}

// Gives `otherwise`, through a selection that adds two constants to the program. The first few are
// stored, to get past the limit on constants.
static af_array selected(af_array otherwise, int *count) {
    af_array no = filled(b8, DIMS(1), 0);
    if (++*count <= 24) OK(af_eval(no));
    return CALL(af_select, no, filled(c64, DIMS(300), -1), otherwise);
}

Test(expressions, a_program_may_be_nearly_all_wide_constants) {
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("for the CPU");
    af_array results[8];
    int count = 0;
    for (int r = 0; r < 7; r++) {
        results[r] = filled(c64, DIMS(300), r);
        for (int i = 0; i < 5; i++) results[r] = selected(results[r], &count);
    }
    af_array no = filled(b8, DIMS(300), 0);
    results[7] = CALL(af_select, CALL(af_select, no, filled(b8, DIMS(300), 1), no),
                      selected(filled(c64, DIMS(300), 0), &count),
                      selected(filled(c64, DIMS(300), 7), &count));
    OK(af_eval_multiple(LENGTH(results), results));
    for (int r = 0; r < LENGTH(results); r++) cr_expect(values_of(results[r])[299] == r);
}

Test(expressions, the_depth_limit_can_be_set) {
    int depth;
    FAILS(AF_ERR_ARG, af_set_max_jit_len(0), "positive");
    OK(af_set_max_jit_len(2));
    OK(af_get_max_jit_len(&depth));
    af_array a = VECTOR(f32, 1, 2), first = CALL(af_add, a, a, false);
    cr_expect(depth == 2 && sharers(first) == 0 && sharers(CALL(af_add, first, a, false)) == 1);
}

Test(expressions, fusing_does_not_change_a_result) {
    af_array a = random_array(f32, DIMS(999), -1, 1), b = random_array(f32, DIMS(999), -1, 1);
    af_array apart = CALL(af_add, stored(CALL(af_mul, a, b, false)), a, false);
    EXPECT_ARRAY(CALL(af_add, CALL(af_mul, a, b, false), a, false), f32, DIMS(999),
                 values_of(apart), 0);
}

// The CPU keeps such runs in registers, with code for each operation, side and kind of operand. The
// lengths end in an odd block, in a ragged one, and after several tiles.
Test(expressions, runs_of_arithmetic_give_what_single_steps_do) {
    af_err (*const operators[])(af_array *, af_array, af_array,
                                bool) = {af_add, af_sub, af_mul, af_div, af_minof, af_maxof};
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("only the CPU forms chains");
    const dim_t lengths[] = {96, 301, 4999};
    for (int turn = 0; turn < 2 * LENGTH(lengths); turn++) {
        af_dtype type = turn % 2 ? f64 : f32;
        Dims dims = DIMS(lengths[turn / 2], 2);
        af_array a = random_array(type, dims, 1, 2);
        const af_array others[] = {random_array(type, dims, 1, 4), filled(type, dims, 3),
                                   random_array(type, DIMS(1, 2), 1, 4)};
        for (int i = 0; i < 2 * LENGTH(operators) * LENGTH(others); i++) {
            af_array other = others[i / 2 % LENGTH(others)], results[2];
            for (int apart = 0; apart < 2; apart++) {
                af_array x = CALL(af_mul, other, a, true);
                if (apart) stored(x);
                OK(operators[i / 2 / LENGTH(others)](results + apart, i % 2 ? x : other,
                                                     i % 2 ? other : x, true));
                stored(keep(results[apart]));
            }
            EXPECT_ARRAY(results[0], type, dims, values_of(results[1]), 0);
        }
    }
}

// Large enough for every thread, and for the CPU to write past its caches, with rows of odd length.
Test(expressions, large_results_are_right) {
    enum { ROWS = 2051, COLUMNS = 2053 };
    af_array positions = stored(CALL(af_iota, 2, DIMS(ROWS + 1, COLUMNS).n, 0, NULL, u32));
    af_array block = CALL(af_index, positions, 2, (af_seq[]){{1, ROWS, 1}, af_span});
    af_array sums = CALL(af_add, block, block, false), turned = CALL(af_transpose, sums, false);
    uint32_t *straight = scratch(4L * ROWS * COLUMNS), *across = scratch(4L * ROWS * COLUMNS);
    OK(af_get_data_ptr(straight, sums));
    OK(af_get_data_ptr(across, turned));
    int wrong = 0;
    for (uint32_t y = 0; y < COLUMNS; y++) {
        for (uint32_t x = 0; x < ROWS; x++) {
            uint32_t expected = 2 * (x + 1 + y * (ROWS + 1));
            wrong += straight[x + y * ROWS] != expected || across[y + x * COLUMNS] != expected;
        }
    }
    cr_expect_eq(wrong, 0);
}
