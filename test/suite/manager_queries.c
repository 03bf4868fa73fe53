// What a custom memory manager is asked, and what it may ask.
#include "support/memory.h"

SUITE(manager_queries);

// A manager whose answers are its own, and could not be mistaken for libaf's.
static struct {
    int device, allocations, user_unlocks;
    char heading[16];
} asked = {-1};

static af_err allocate(af_memory_manager self, void **pointer, int user_lock, unsigned ndims,
                       dim_t *dims, unsigned element_size) {
    asked.allocations++;
    return af_memory_manager_native_alloc(self, pointer, (size_t)*dims * element_size);
}

static af_err unlock(af_memory_manager self, void *pointer, int user) {
    return af_memory_manager_native_free(self, pointer);
}

static af_err user_unlock(af_memory_manager self, void *pointer) {
    return asked.user_unlocks++, AF_SUCCESS;
}

static af_err size_of_block(af_memory_manager self, size_t *size, void *pointer) {
    return *size = 12345, AF_SUCCESS;
}

static af_err is_locked(af_memory_manager self, int *locked, void *pointer) {
    return *locked = 1, AF_SUCCESS;
}

static af_err print(af_memory_manager self, char *heading, int device) {
    snprintf(asked.heading, sizeof asked.heading, "%s", heading);
    asked.device = device;
    return AF_SUCCESS;
}

static af_memory_manager new_manager(void) {
    af_memory_manager self;
    OK(af_create_memory_manager(&self));
    OK(af_memory_manager_set_alloc_fn(self, allocate) ||
       af_memory_manager_set_unlock_fn(self, unlock));
    return self;
}

Test(manager_queries, a_manager_answers_for_its_buffers) {
    af_memory_manager self = new_manager();
    OK(af_memory_manager_set_user_unlock_fn(self, user_unlock) ||
       af_memory_manager_set_allocated_fn(self, size_of_block) ||
       af_memory_manager_set_is_user_locked_fn(self, is_locked) ||
       af_memory_manager_set_print_info_fn(self, print) || af_set_memory_manager(self));
    af_array a = VECTOR(f32, 1);
    size_t bytes;
    bool locked;
    OK(af_get_allocated_bytes(&bytes, a) || af_is_locked_array(&locked, a) ||
       af_print_mem_info("heading", 0));
    cr_expect(bytes == 12345 && locked && asked.device == 0);
    cr_expect_str_eq(asked.heading, "heading");
    OK(af_lock_array(a) || af_unlock_array(a));
    cr_expect_eq(asked.user_unlocks, 1);
    drop(a);
    OK(af_release_memory_manager(self));
}

Test(manager_queries, a_manager_is_told_the_device_its_limit_and_the_threshold) {
    af_memory_manager self;
    int device = -1;
    size_t limit;
    float threshold;
    OK(af_create_memory_manager(&self) || afx_mem_set_limit(0, 3 * MIB));
    OK(af_memory_manager_get_active_device_id(self, &device) ||
       af_memory_manager_get_max_memory_size(self, &limit, 0) ||
       af_memory_manager_get_memory_pressure_threshold(self, &threshold));
    cr_expect(device == 0 && limit == 3 * MIB && threshold == 1);
    OK(af_memory_manager_set_memory_pressure_threshold(self, 0.25F) ||
       af_memory_manager_get_memory_pressure_threshold(self, &threshold));
    cr_expect_eq(threshold, 0.25F);
    OK(af_release_memory_manager(self));
}

Test(manager_queries, a_manager_that_is_unset_is_asked_no_more) {
    af_memory_manager self = new_manager();
    OK(af_set_memory_manager(self));
    drop(VECTOR(f32, 1));
    OK(af_unset_memory_manager());
    drop(VECTOR(f32, 1));
    cr_expect_eq(asked.allocations, 1);

    void *pinned;
    OK(af_set_memory_manager_pinned(self) || af_alloc_pinned(&pinned, 8) || af_free_pinned(pinned));
    OK(af_unset_memory_manager_pinned() || af_alloc_pinned(&pinned, 8) || af_free_pinned(pinned));
    cr_expect_eq(asked.allocations, 2);
    OK(af_release_memory_manager(self));
}
