// Assignment to an array whose buffer something else holds: every value stays, and small holders
// never cost a copy of the whole.
#include "support/memory.h"

SUITE(writes);

enum { SIDE = 512, LAST = SIDE - 1, ELEMENTS = SIDE * SIDE };
#define WHOLE (ELEMENTS * sizeof(float))

// Every element is its own position.
static af_array counting(void) {
    af_array a = CALL(af_iota, 2, DIMS(SIDE, SIDE).n, 1, DIMS(1).n, f32);
    OK(af_eval(a));
    OK(afx_mem_reset_peaks(-1));
    return a;
}

static float *counted(void) {
    float *values = scratch(WHOLE);
    for (int i = 0; i < ELEMENTS; i++) values[i] = (float)i;
    return values;
}

static void expect_values(af_array array, const float *expected, int count) {
    cr_assert_eq(count_of(dims_of(array)), count);
    float *values = scratch((size_t)count * sizeof *values);
    OK(af_get_data_ptr(values, array));
    int same = 0;
    while (same < count && values[same] == expected[same]) same++;
    cr_expect_eq(same, count, "element %d differs", same);
}

static bool was_copied(void) { return statistic(AFX_MEM_PEAK_LIVE) >= 2 * WHOLE; }

static af_index_t at(int position) {
    return (af_index_t){.idx.seq = {position, position, 1}, .isSeq = true};
}

static af_index_t all(void) { return (af_index_t){.idx.seq = af_span, .isSeq = true}; }

static af_array part(af_array a, af_index_t rows, af_index_t columns) {
    return CALL(af_index_gen, a, 2, (af_index_t[]){rows, columns});
}

static af_array plus(af_array a, double number) {
    return CALL(af_add, a, filled(f32, DIMS(1), number), false);
}

// As the bindings do it: the result has a new handle, and the old one is then released.
static void put(af_array *a, af_index_t rows, af_index_t columns, af_array source) {
    af_array result = CALL(af_assign_gen, *a, 2, (af_index_t[]){rows, columns}, source);
    drop(*a);
    *a = result;
}

Test(writes, borders_are_copied_from_their_neighbours) {
    af_array a = counting();
    float *expected = counted();
    put(&a, all(), at(0), part(a, all(), at(1)));
    put(&a, at(LAST), all(), part(a, at(LAST - 1), all()));
    OK(af_assign_seq(&a, a, 2, (af_seq[]){af_span, {LAST, LAST, 1}}, part(a, all(), at(LAST - 1))));
    for (int i = 0; i < SIDE; i++) expected[i] = expected[i + SIDE];
    for (int j = 0; j < SIDE; j++) expected[LAST + j * SIDE] = expected[LAST - 1 + j * SIDE];
    for (int i = ELEMENTS - SIDE; i < ELEMENTS; i++) expected[i] = expected[i - SIDE];
    cr_expect(!was_copied());
    expect_values(a, expected, ELEMENTS);
}

Test(writes, a_series_is_filled_while_its_columns_are_kept) {
    enum { STEPS = 40 };
    af_array u = counting(), columns[STEPS];
    float *expected = counted();
    for (int t = 0; t < STEPS; t++) {
        columns[t] = part(u, all(), at(t));
        put(&u, all(), at(t + 1), plus(plus(columns[t], 1), 2));
        for (int i = t * SIDE; i < (t + 1) * SIDE; i++) expected[i + SIDE] = expected[i] + 3;
    }
    cr_expect(!was_copied());
    expect_values(u, expected, ELEMENTS);
    for (int t = 0; t < STEPS; t++) expect_values(columns[t], expected + (size_t)t * SIDE, SIDE);
}

Test(writes, views_and_pending_results_keep_what_is_overwritten) {
    af_array a = counting(), column = part(a, all(), at(0)), twin = CALL(af_retain_array, column);
    af_array corner = part(a, at(3), at(0)), small = plus(corner, 1);
    af_array large = CALL(af_tile, plus(column, 0), 1, SIDE, 1, 1);
    drop(corner);
    for (int i = 0; i < 100; i++) filled(f32, DIMS(1), i); // the holders are no longer the newest
    put(&a, all(), at(0), filled(f32, DIMS(1), -1));
    cr_expect(!was_copied());
    float *expected = counted();
    expect_values(column, expected, SIDE);
    expect_values(twin, expected, SIDE);
    expect_values(part(large, all(), at(7)), expected, SIDE);
    EXPECT_VECTOR(small, f32, 4);
    for (int i = 0; i < SIDE; i++) expected[i] = -1;
    expect_values(a, expected, ELEMENTS);
}

// A(i) += x on a matrix, in the calls that ArrayFire's C++ layer makes for it.
Test(writes, an_element_is_incremented_through_a_flat_array) {
    af_array a = counting();
    float *expected = counted();
    for (int i = 1000; i < 1003; i++) {
        const af_index_t index = at(i);
        af_array flat = CALL(af_flat, a), element = CALL(af_index_gen, flat, 1, &index);
        drop(a);
        af_array result = CALL(af_assign_gen, flat, 1, &index, plus(element, 5));
        a = CALL(af_moddims, result, 2, DIMS(SIDE, SIDE).n);
        af_array old = CALL(af_moddims, flat, 2, DIMS(SIDE, SIDE).n);
        drop(flat);
        drop(result);
        cr_expect(dims_of(old).n[1] == SIDE && !was_copied());
        if (i == 1002) expect_values(old, expected, ELEMENTS);
        drop(old);
        expected[i] += 5;
    }
    expect_values(a, expected, ELEMENTS);
}

Test(writes, the_first_bytes_are_written_beside_a_view) {
    af_array a = counting(), corner = part(a, at(1), at(0));
    OK(af_write_array(a, (float[]){7, 8}, 2 * sizeof(float), afHost));
    cr_expect(!was_copied());
    EXPECT_VECTOR(corner, f32, 1);
    EXPECT_VECTOR(CALL(af_index, a, 1, &(af_seq){0, 2, 1}), f32, 7, 8, 2);
}

Test(writes, a_shared_lhs_that_is_kept_has_its_old_value) {
    af_array a = counting(), head = CALL(af_index, a, 1, &(af_seq){0, 2, 1});
    float *expected = counted();
    af_array first = CALL(af_assign_seq, a, 1, &(af_seq){1, 3, 1}, head);
    cr_expect(!was_copied());
    af_array twin = CALL(af_retain_array, a);
    put(&first, at(9), at(0), filled(f32, DIMS(1), -1));
    expect_values(twin, expected, ELEMENTS);
    drop(twin);
    af_array second = CALL(af_assign_seq, a, 1, &(af_seq){5, 7, 1}, head);
    expect_values(a, expected, ELEMENTS);
    expect_values(CALL(af_index, first, 1, &(af_seq){0, 9, 1}),
                  (float[]){0, 0, 1, 2, 4, 5, 6, 7, 8, -1}, 10);
    expect_values(CALL(af_index, second, 1, &(af_seq){0, 9, 1}),
                  (float[]){0, 1, 2, 3, 4, 0, 1, 2, 8, 9}, 10);
}

Test(writes, an_index_array_may_be_a_view_of_the_target) {
    af_array a = counting(), list = CALL(af_index, a, 1, &(af_seq){4, 6, 1});
    af_array result =
        CALL(af_assign_gen, a, 1, &(af_index_t){.idx.arr = list}, VECTOR(f32, 7, 8, 9));
    cr_expect(!was_copied());
    float *expected = counted();
    expect_values(a, expected, ELEMENTS);
    EXPECT_VECTOR(list, f32, 4, 5, 6);
    for (int i = 4; i < 7; i++) expected[i] += 3;
    expect_values(result, expected, ELEMENTS);
}

static void write_six_through(af_array element) {
    OK(af_gemm(&element, AF_MAT_NONE, AF_MAT_NONE, &(float){1}, VECTOR(f32, 2), VECTOR(f32, 3),
               &(float){0}));
}

Test(writes, an_output_written_to_a_view_of_the_result_misses_lhs) {
    af_array a = counting();
    af_array result = CALL(af_assign_seq, a, 1, &(af_seq){0, 0, 1}, part(a, at(1), at(0)));
    write_six_through(part(result, at(2), at(0)));
    EXPECT_VECTOR(CALL(af_index, result, 1, &(af_seq){0, 3, 1}), f32, 1, 1, 6, 3);
    expect_values(a, counted(), ELEMENTS);
}

Test(writes, a_view_stays_with_its_parent_when_a_sibling_is_assigned_to) {
    af_array a = counting();
    af_array half = CALL(af_index, a, 2, (af_seq[]){af_span, {1, SIDE / 2.0, 1}});
    af_array corner = part(a, at(0), at(0));
    put(&half, at(0), at(0), filled(f32, DIMS(1), -1));
    write_six_through(corner);
    float *expected = counted();
    expected[0] = 6;
    expect_values(a, expected, ELEMENTS);
}

Test(writes, large_holders_keep_their_values) {
    for (int kind = 0; kind < 3; kind++) {
        af_array a = counting();
        af_array holder = kind == 0   ? CALL(af_retain_array, a)
                          : kind == 1 ? CALL(af_flat, a)
                                      : plus(a, 0);
        put(&a, at(0), at(0), part(a, at(5), at(0)));
        expect_values(holder, counted(), ELEMENTS);
        EXPECT_VECTOR(part(a, at(0), at(0)), f32, 5);
    }
}

Test(writes, the_address_of_a_view_goes_on_showing_it) {
    if (active_backend() != AF_BACKEND_CPU) cr_skip_test("for the CPU");
    af_array a = counting();
    float *memory;
    OK(af_get_raw_ptr((void **)&memory, part(a, all(), at(0))));
    put(&a, at(3), at(0), filled(f32, DIMS(1), -1));
    cr_expect_eq(memory[3], 3);
}
