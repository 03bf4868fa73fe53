// What the library says and prints of its arrays and its own state.
#include "support/memory.h"

SUITE(queries);

static bool is_owner(af_array array) {
    bool owner;
    OK(af_is_owner(&owner, array));
    return owner;
}

Test(queries, a_view_is_not_an_owner) {
    af_array a = VECTOR(f32, 1, 2, 3), view = CALL(af_index, a, 1, &(af_seq){1, 2, 1});
    cr_expect(is_owner(a) && !is_owner(view) && is_owner(CALL(af_copy_array, view)));
}

Test(queries, the_manual_evaluation_flag_starts_clear_and_is_kept) {
    bool flag = true;
    OK(af_get_manual_eval_flag(&flag));
    cr_expect(!flag);
    OK(af_set_manual_eval_flag(true) || af_get_manual_eval_flag(&flag));
    cr_expect(flag);
}

Test(queries, the_backends_are_counted) {
    const char *name = getenv("AF_BACKEND");
    af_backend active = active_backend();
    if (name && strcmp(name, "cpu") == 0) cr_expect_eq(active, AF_BACKEND_CPU);
    int available;
    unsigned count;
    OK(af_get_available_backends(&available) || af_get_backend_count(&count));
    cr_expect(available & active);
    cr_expect_eq(count, (unsigned)__builtin_popcount(available));
}

Test(queries, the_active_device_is_the_one_chosen) {
    int count, device = -1;
    OK(af_get_device_count(&count) || af_get_device(&device));
    cr_expect_eq(device, 0);
    OK(af_set_device(count - 1) || af_get_device(&device));
    cr_expect_eq(device, count - 1);
}

Test(queries, printing_goes_to_standard_output) {
    af_array a = VECTOR(f32, 1.25, -20);
    const char *text = PRINTED(OK(af_print_array(a)));
    cr_expect_str_eq(text, "No Name Array\n[2 1 1 1]\n    1.2500 \n  -20.0000 \n\n");
    text = PRINTED(OK(af_print_array_gen("a", a, 2)));
    cr_expect_str_eq(text, "a\n[2 1 1 1]\n    1.25 \n  -20.00 \n\n");
    text = PRINTED(OK(af_info()));
    EXPECT_WORDS(text, "3.10.0");
    EXPECT_WORDS(text, "[0] ");
}

Test(queries, flattening_keeps_column_major_order) {
    af_array a = make(f32, DIMS(2, 3), NUMBERS(1, 2, 3, 4, 5, 6));
    EXPECT_VECTOR(CALL(af_flat, a), f32, 1, 2, 3, 4, 5, 6);
    EXPECT_VECTOR(CALL(af_flat, CALL(af_index, a, 2, (af_seq[]){af_span, {1, 2, 1}})), f32, 3, 4, 5,
                  6);
}

Test(queries, the_older_name_locks_an_array_too) {
    af_array a = VECTOR(f32, 1);
    bool before, after;
    OK(af_is_locked_array(&before, a) || af_lock_device_ptr(a) || af_is_locked_array(&after, a));
    cr_expect(!before && after);
    OK(af_unlock_array(a));
}
