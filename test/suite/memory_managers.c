// Custom memory managers.
#include "support/memory.h"

SUITE(managers);

// A manager that caches nothing, and notes what it is asked.
static struct {
    struct {
        void *pointer;
        bool array_locked, user_locked;
    } blocks[16];
    int live, requests, failing_request, started, stopped, cleanups;
    dim_t count;
    unsigned element_size;
    float pressure;
} state;

static int slot_of(const void *pointer) {
    int slot = 0;
    while (slot < LENGTH(state.blocks) && state.blocks[slot].pointer != pointer) slot++;
    cr_assert_lt(slot, LENGTH(state.blocks));
    return slot;
}

static af_err allocate(af_memory_manager self, void **pointer, int user_lock, unsigned ndims,
                       dim_t *dims, unsigned element_size) {
    cr_expect_eq(ndims, 1);
    if (++state.requests == state.failing_request) return AF_ERR_DRIVER;
    af_err error = af_memory_manager_native_alloc(self, pointer, (size_t)*dims * element_size);
    if (error) return error;
    int slot = slot_of(NULL);
    state.blocks[slot].pointer = *pointer;
    state.blocks[slot].array_locked = !user_lock;
    state.blocks[slot].user_locked = user_lock;
    state.count = *dims;
    state.element_size = element_size;
    state.live++;
    return AF_SUCCESS;
}

static af_err unlock(af_memory_manager self, void *pointer, int user) {
    int slot = slot_of(pointer);
    *(user ? &state.blocks[slot].user_locked : &state.blocks[slot].array_locked) = false;
    if (state.blocks[slot].user_locked || state.blocks[slot].array_locked) return AF_SUCCESS;
    state.blocks[slot].pointer = NULL;
    state.live--;
    return af_memory_manager_native_free(self, pointer);
}

static af_err user_lock(af_memory_manager self, void *pointer) {
    state.blocks[slot_of(pointer)].user_locked = true;
    return AF_SUCCESS;
}

static af_err user_unlock(af_memory_manager self, void *pointer) {
    return unlock(self, pointer, 1);
}

static af_err start(af_memory_manager self) { return state.started++, AF_SUCCESS; }

static af_err stop(af_memory_manager self) { return state.stopped++, AF_SUCCESS; }

static af_err clean_up(af_memory_manager self) { return state.cleanups++, AF_SUCCESS; }

static af_err pressure(af_memory_manager self, float *out) {
    return *out = state.pressure, AF_SUCCESS;
}

static af_err exceeds(af_memory_manager self, int *out, size_t bytes) {
    return *out = bytes > 0, AF_SUCCESS;
}

static af_memory_manager new_manager(void) {
    af_memory_manager self;
    OK(af_create_memory_manager(&self));
    FAILS(AF_ERR_ARG, af_set_memory_manager(self), "alloc callback");
    OK(af_memory_manager_set_alloc_fn(self, allocate) ||
       af_memory_manager_set_unlock_fn(self, unlock) ||
       af_memory_manager_set_user_lock_fn(self, user_lock) ||
       af_memory_manager_set_user_unlock_fn(self, user_unlock) ||
       af_memory_manager_set_initialize_fn(self, start) ||
       af_memory_manager_set_shutdown_fn(self, stop) ||
       af_memory_manager_set_signal_memory_cleanup_fn(self, clean_up) ||
       af_memory_manager_set_get_memory_pressure_fn(self, pressure) ||
       af_memory_manager_set_jit_tree_exceeds_memory_pressure_fn(self, exceeds));
    return self;
}

Test(managers, a_manager_sees_each_buffer_from_start_to_end) {
    af_array earlier = VECTOR(f32, 1);
    af_memory_manager self = new_manager();
    OK(af_set_memory_manager(self));
    drop(earlier);
    af_array a = VECTOR(s16, 1, 2, 3);
    void *pointer;
    OK(af_get_device_ptr(&pointer, a));
    cr_expect(state.count == 3 && state.element_size == 2 && state.blocks[0].pointer == pointer);
    drop(a);
    cr_expect(state.live == 1 && state.blocks[0].user_locked && !state.blocks[0].array_locked);
    OK(af_free_device_v2(pointer));
    FAILS(AF_ERR_ARG, af_free_device_v2(pointer), "double free");
    FAILS(AF_ERR_ARG, af_memory_manager_native_free(self, pointer), "already freed");
    FAILS(AF_ERR_NO_MEM, af_alloc_device_v2(&pointer, 1LL << 50), "1.0 PiB");
    FAILS(AF_ERR_NOT_SUPPORTED, af_set_mem_step_size(1), "custom");
    OK(af_device_gc());

    int devices;
    OK(af_get_device_count(&devices) || af_release_memory_manager(self));
    cr_expect(!state.live && state.started == 1 && state.stopped == devices && state.cleanups == 1);
    FAILS(AF_ERR_ARG, af_set_memory_manager(self), "released");
    VECTOR(f32, 1);
    cr_expect(!state.live && live_bytes() == 1024);
}

Test(managers, pinned_memory_has_a_manager_of_its_own) {
    af_memory_manager self = new_manager();
    void *pinned, *payload;
    OK(af_memory_manager_set_payload(self, &state) ||
       af_memory_manager_get_payload(self, &payload));
    OK(af_set_memory_manager_pinned(self) || af_alloc_pinned(&pinned, 100));
    FAILS(AF_ERR_ARG, af_set_memory_manager(self), "installed for pinned");
    memset(pinned, 1, 100);
    VECTOR(f32, 1);
    cr_expect(payload == &state && state.live == 1 && state.count == 100);
    OK(af_free_pinned(pinned) || af_unset_memory_manager_pinned() ||
       af_release_memory_manager(self));
    cr_expect_eq(state.live, 0);
}

Test(managers, pressure_evaluates_expressions) {
    af_memory_manager self = new_manager();
    OK(af_set_memory_manager(self) || af_memory_manager_set_memory_pressure_threshold(self, 0.5F));
    af_array a = VECTOR(f32, 1, 2), lazy = CALL(af_add, a, a, false);
    cr_expect_eq(state.live, 1);
    state.pressure = 0.5F;
    af_array eager = CALL(af_add, a, a, false);
    cr_expect_eq(state.live, 2);
    OK(af_unset_memory_manager() || af_set_memory_manager(self));
    drop(a), drop(lazy), drop(eager);
    OK(af_release_memory_manager(self));
}

// Sums a * a', for a = [1 3; 2 4].
static af_err compute(double *result) {
    af_array a = NULL, doubled = NULL, product = NULL;
    af_err error = af_create_array(&a, (float[]){0.5F, 1, 1.5F, 2}, 2, DIMS(2, 2).n, f32);
    if (!error) error = af_add(&doubled, a, a, false);
    if (!error) error = af_matmul(&product, doubled, doubled, AF_MAT_NONE, AF_MAT_TRANS);
    if (!error) error = af_sum_all(result, NULL, product);
    OK(af_release_array(a) || af_release_array(doubled) || af_release_array(product));
    return error;
}

Test(managers, the_failure_of_any_allocation_comes_through_and_leaks_nothing) {
    af_memory_manager self = new_manager();
    OK(af_set_memory_manager(self));
    double result = 0;
    for (af_err error = AF_ERR_DRIVER; error;) {
        state.requests = 0;
        state.failing_request++;
        error = compute(&result);
        if (error) FAILS(AF_ERR_DRIVER, error, "alloc callback");
        cr_assert(!state.live && !statistic(AFX_MEM_LIVE));
    }
    cr_expect(result == 58 && state.failing_request > 3);
    OK(af_release_memory_manager(self));
}
