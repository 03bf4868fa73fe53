// Shifts and reductions stay pending, and a program cannot tell. Nor does a small pending result
// keep a large input.
#include "support/memory.h"

SUITE(deferral);

enum { SIDE = 256, ELEMENTS = SIDE * SIDE };
#define WHOLE (ELEMENTS * sizeof(float))

static af_array stored(double value) {
    af_array array = filled(f32, DIMS(SIDE, SIDE), value);
    OK(af_eval(array));
    return array;
}

static float first_of(af_array array) {
    float value;
    OK(af_get_scalar(&value, array));
    return value;
}

static af_array twice(af_array a) { return CALL(af_add, a, a, false); }

static af_array assigned(af_array lhs, double value) {
    return CALL(af_assign_seq, lhs, 1, &(af_seq){0, 0, 1}, filled(f32, DIMS(1), value));
}

static void *address_of(af_array array) {
    void *address;
    OK(af_get_raw_ptr(&address, array));
    return address;
}

enum { SHIFT, FLIP, TILE, SHIFTED_EXPRESSION, SHIFTED_VIEW, STEPPED, SUM, READERS };

// What was once computed at once. Its first element is `*first` times that of `a`.
static af_array reader(int kind, af_array a, float *first) {
    *first = kind == SUM ? SIDE : kind == SHIFTED_EXPRESSION ? 2 : 1;
    if (kind == FLIP) return CALL(af_flip, a, 1);
    if (kind == TILE) return CALL(af_tile, a, 2, 1, 1, 1);
    if (kind == SUM) return CALL(af_sum, a, 0);
    if (kind == STEPPED) return CALL(af_index, a, 2, (af_seq[]){{0, SIDE - 2, 2}, af_span});
    if (kind == SHIFT) return CALL(af_shift, a, 0, SIDE, 0, 0);
    af_array inner =
        kind == SHIFTED_VIEW ? CALL(af_index, a, 2, (af_seq[]){af_span, {0, 9, 1}}) : twice(a);
    af_array result = CALL(af_shift, inner, SIDE, 0, 0, 0);
    drop(inner);
    return result;
}

Test(deferral, an_assignment_still_changes_an_lhs_that_only_such_results_read) {
    for (int kind = 0; kind < READERS; kind++) {
        float first;
        af_array a = stored(1), result = reader(kind, a, &first), out = assigned(a, 5);
        cr_expect(first_of(a) == 5 && first_of(out) == 5 && first_of(result) == first, "%d", kind);
    }
    af_array a = stored(1), moved = CALL(af_shift, a, 1, 0, 0, 0), doubled = twice(a);
    cr_expect(first_of(assigned(a, 5)) == 5 && first_of(a) == 1, "arithmetic does share it");
    cr_expect(first_of(moved) == 1 && first_of(doubled) == 2);
}

Test(deferral, a_locked_array_keeps_its_memory_and_its_lock) {
    for (int kind = 0; kind < READERS; kind++) {
        float first;
        af_array a = stored(1);
        OK(af_lock_array(a));
        void *address = address_of(a), *pointer;
        af_array before_write = reader(kind, a, &first);
        OK(af_write_array(a, &(float){1}, sizeof(float), afHost));
        af_array before_pointer = reader(kind, a, &first);
        OK(af_get_device_ptr(&pointer, a));
        cr_expect_eq(pointer, address, "%d", kind);
        OK(afx_buffer_upload(pointer, 0, &(float){7}, sizeof(float), NULL) || af_unlock_array(a));
        cr_expect(first_of(before_write) == first && first_of(before_pointer) == first);
    }
}

Test(deferral, the_users_memory_is_read_at_once) {
    for (int kind = 0; kind < READERS; kind++) {
        float first;
        void *pointer;
        af_array a = stored(1);
        OK(af_get_device_ptr(&pointer, a));
        af_array result = reader(kind, a, &first);
        OK(afx_buffer_upload(pointer, 0, &(float){7}, sizeof(float), NULL) || af_unlock_array(a));
        cr_expect_eq(first_of(result), first, "%d", kind);
    }
}

Test(deferral, a_reduction_is_counted_as_stored) {
    int count;
    size_t bytes;
    af_array a = stored(1);
    CALL(af_sum, a, 0);
    OK(af_get_data_ref_count(&count, a));
    OK(af_get_allocated_bytes(&bytes, CALL(af_max, a, 1)));
    cr_expect(count == 1 && bytes == SIDE * sizeof(float));
}

static void count_call(int device, size_t bytes, void *calls) { ++*(int *)calls; }

Test(deferral, a_failure_is_reported_only_by_the_call_that_needs_the_result) {
    int calls = 0;
    OK(afx_mem_set_limit(-1, WHOLE) || afx_mem_set_out_of_memory_hook(count_call, &calls));
    af_array a = CALL(af_moddims, stored(1), 2, DIMS(2, ELEMENTS / 2).n);
    af_array sums = CALL(af_sum, a, 0);
    cr_expect_eq(af_eval(NULL), AF_ERR_ARG);
    OK(af_sync(-1));
    EXPECT_WORDS(last_message(), "af_eval: in is null");
    cr_expect_eq(calls, 0);
    FAILS(AF_ERR_NO_MEM, af_eval(sums), "af_eval: cannot allocate");
    OK(afx_mem_set_limit(-1, 0));
    cr_expect(calls == 1 && first_of(sums) == 2);
}

Test(deferral, results_that_nobody_asked_for_do_not_make_a_call_fail) {
    af_array common = stored(1), results[12];
    for (int i = 0; i < 4; i++) common = twice(common);
    for (int i = 0; i < LENGTH(results); i++) results[i] = twice(common);
    OK(afx_mem_set_limit(-1, 4 * WHOLE));
    cr_expect_eq(first_of(results[0]), 32);
}

static void read_and_lift_limit(int device, size_t bytes, void *array) {
    OK(afx_mem_set_limit(-1, 0));
    cr_expect_eq(first_of(array), 2);
}

Test(deferral, the_hook_may_read_a_result_that_was_to_overwrite_its_input) {
    af_array a = stored(1), results[] = {twice(a), CALL(af_mul, a, a, false)};
    drop(a);
    OK(afx_mem_set_limit(-1, WHOLE) ||
       afx_mem_set_out_of_memory_hook(read_and_lift_limit, results[0]));
    OK(af_eval_multiple(2, results));
    cr_expect(first_of(results[0]) == 2 && first_of(results[1]) == 1);
}

enum { CORNER, TWO_CORNERS, TWIN, SHIFTED_COLUMN, MEAN, SMALL_KINDS };

// Gives a result whose first element is twice the frame's.
static af_array small_result(int kind, af_array frame) {
    if (kind == MEAN) {
        af_array sums = CALL(af_sum, frame, 0);
        af_array result = CALL(af_div, sums, filled(f32, DIMS(1), SIDE / 2.0), true);
        drop(sums);
        return result;
    }
    af_array part =
        CALL(af_index, frame, 1, &(af_seq){0, kind == SHIFTED_COLUMN ? SIDE - 1 : 0, 1});
    af_array inner = twice(part);
    af_array result = kind == TWIN             ? CALL(af_retain_array, inner)
                      : kind == SHIFTED_COLUMN ? CALL(af_shift, inner, 1, 0, 0, 0)
                                               : inner;
    if (kind == TWO_CORNERS) small_result(CORNER, frame);
    if (result != inner) drop(inner);
    drop(part);
    return result;
}

Test(deferral, small_results_let_go_of_their_inputs) {
    enum { FRAMES = 20 };
    for (int kind = 0; kind < SMALL_KINDS; kind++) {
        af_array results[FRAMES];
        OK(afx_mem_reset_peaks(-1));
        size_t before = live_bytes();
        for (int i = 0; i < FRAMES; i++) {
            af_array frame = stored(i);
            results[i] = small_result(kind, frame);
            drop(frame);
        }
        cr_expect_lt(statistic(AFX_MEM_PEAK_LIVE), before + WHOLE * 3 / 2, "%d", kind);
        cr_expect_lt(live_bytes(), before + WHOLE / 2, "%d", kind);
        for (int i = 0; i < FRAMES; i++) cr_expect_eq(first_of(results[i]), 2 * i);
    }
}

Test(deferral, a_mask_lets_go_of_its_wider_input) {
    af_array frame = stored(2), mask = CALL(af_gt, frame, filled(f32, DIMS(1), 1), true);
    cr_expect_eq(live_bytes(), WHOLE, "while the input is held, it stays pending");
    drop(frame);
    cr_expect_eq(live_bytes(), ELEMENTS);
    double count;
    OK(af_count_all(&count, NULL, mask));
    cr_expect_eq(count, ELEMENTS);
}

Test(deferral, a_hoard_gives_way_to_any_allocation_at_the_limit) {
    af_array frame = stored(3);
    OK(afx_mem_set_limit(-1, WHOLE + (16 << 10)));
    af_array result = small_result(CORNER, frame);
    drop(frame);
    OK(af_free_device_v2(allocated(32 << 10)));
    cr_expect_eq(first_of(result), 6);
}

Test(deferral, a_reduction_that_is_never_read_holds_nothing) {
    af_array a = stored(1);
    void *address = address_of(a);
    drop(CALL(af_sum, a, 0));
    drop(a);
    FAILS(AF_ERR_ARG, af_free_device_v2(address), "double free");
}

// Releases both.
static af_array added(af_array a, af_array b) {
    af_array result = CALL(af_add, a, b, false);
    drop(a), drop(b);
    return result;
}

static af_array neighbours(af_array a) {
    return added(added(CALL(af_shift, a, 1, 0, 0, 0), CALL(af_shift, a, -1, 0, 0, 0)),
                 added(CALL(af_shift, a, 0, 1, 0, 0), CALL(af_shift, a, 0, -1, 0, 0)));
}

static double total_of(af_array a) {
    double total;
    OK(af_sum_all(&total, NULL, a));
    return total;
}

Test(deferral, a_reduction_stores_a_stencil_that_the_user_keeps) {
    af_array p = stored(3), q = neighbours(p);
    cr_expect_eq(total_of(q), 12 * ELEMENTS);
    cr_expect_eq(live_bytes(), WHOLE, "the operand itself may be a temporary");
    drop(q);
    q = neighbours(p);
    cr_expect_eq(total_of(CALL(af_mul, p, q, false)), 36 * ELEMENTS);
    cr_expect_eq(live_bytes(), 2 * WHOLE);
    cr_expect_eq(first_of(q), 12);
}

Test(deferral, a_reduction_stores_an_update_but_not_a_cheap_difference) {
    af_array a = stored(5), b = stored(2), difference = CALL(af_sub, a, b, false);
    cr_expect_eq(total_of(twice(difference)), 6 * ELEMENTS);
    cr_expect_eq(live_bytes(), 2 * WHOLE);
    af_array updated = added(stored(7), stored(1));
    cr_expect_eq(total_of(twice(updated)), 16 * ELEMENTS);
    cr_expect_eq(live_bytes(), 3 * WHOLE);
    cr_expect_eq(first_of(updated), 8);
}

Test(deferral, a_reduction_stores_no_stencil_that_would_fill_the_memory) {
    af_array p = stored(3), q = neighbours(p);
    OK(afx_mem_set_limit(-1, 2 * WHOLE));
    cr_expect_eq(total_of(CALL(af_mul, p, q, false)), 36 * ELEMENTS);
    cr_expect_eq(live_bytes(), WHOLE);
}

Test(deferral, a_stepped_slice_does_not_keep_a_released_parent) {
    float first;
    af_array a = stored(1), slice = reader(STEPPED, a, &first);
    drop(a);
    cr_expect_eq(live_bytes(), WHOLE / 2);
    cr_expect_eq(first_of(slice), first);
}

Test(deferral, a_pending_stepped_slice_counts_as_a_copy) {
    float first;
    int count;
    OK(af_get_data_ref_count(&count, reader(STEPPED, stored(1), &first)));
    cr_expect_eq(count, 1);
}

Test(deferral, a_stepped_slice_is_copied_at_once_from_a_known_address) {
    float first;
    void *before, *after;
    af_array a = stored(1);
    OK(af_get_device_ptr(&before, a) || af_unlock_array(a));
    reader(STEPPED, a, &first);
    OK(af_get_device_ptr(&after, a) || af_unlock_array(a));
    cr_expect_eq(after, before);
}
