// The ledger of pointers: bad frees, locks, device pointers and adoption.
#include "support/memory.h"

SUITE(pointers);

static bool is_locked(af_array array) {
    bool locked;
    OK(af_is_locked_array(&locked, array));
    return locked;
}

static void *device_pointer(af_array array) {
    void *pointer;
    OK(af_get_device_ptr(&pointer, array));
    return pointer;
}

static void write_float(void *buffer, int position, float value) {
    OK(afx_buffer_upload(buffer, 4LL * position, &value, 4, NULL));
}

Test(pointers, a_bad_free_says_which_and_changes_nothing) {
    char *device = allocated(4096), *pinned, *host;
    OK(af_alloc_pinned((void **)&pinned, 4096));
    OK(af_alloc_host((void **)&host, 4096));
    FAILS(AF_ERR_ARG, af_free_pinned(device), "with af_free_device_v2");
    FAILS(AF_ERR_ARG, af_free_host(device), "with af_free_device_v2");
    FAILS(AF_ERR_ARG, af_free_device_v2(pinned), "with af_free_pinned");
    FAILS(AF_ERR_ARG, af_free_host(pinned), "with af_free_pinned");
    FAILS(AF_ERR_ARG, af_free_device(host), "with af_free_host");
    FAILS(AF_ERR_ARG, af_free_pinned(host), "with af_free_host");
    FAILS(AF_ERR_ARG, af_free_pinned(pinned + 8), "interior pointer, 8 bytes");
    FAILS(AF_ERR_ARG, af_free_host(host + 4095), "interior pointer, 4095 bytes");
    FAILS(AF_ERR_ARG, af_free_device_v2(&host), "unknown");
    if (active_backend() == AF_BACKEND_OPENCL) {
        FAILS(AF_ERR_ARG, af_free_device(device), "with af_free_device_v2");
    } else {
        FAILS(AF_ERR_ARG, af_free_device_v2(device + 256), "interior pointer, 256 bytes");
    }
    cr_expect(live_bytes() == 4096 && statistic(AFX_MEM_PINNED) == 4096);

    OK(af_free_device_v2(device));
    OK(af_free_pinned(pinned));
    OK(af_free_host(host));
    for (int collected = 0; collected <= 1; collected++) {
        FAILS(AF_ERR_ARG, af_free_device_v2(device), "double free");
        FAILS(AF_ERR_ARG, af_free_pinned(pinned), "double free");
        OK(af_device_gc());
    }
    void *first = allocated(4096), *second = allocated(4096);
    cr_expect_neq(first, second);
    OK(af_free_device_v2(first) || af_free_device_v2(second));
}

Test(pointers, impossible_sizes_are_errors) {
    void *pointer = &pointer;
    FAILS(AF_ERR_NO_MEM, af_alloc_device_v2(&pointer, INT64_MAX), "8.0 EiB");
    FAILS(AF_ERR_NO_MEM, af_alloc_device(&pointer, 1LL << 59), "512.0 PiB");
    FAILS(AF_ERR_NO_MEM, af_alloc_pinned(&pointer, INT64_MAX - 100), "pinned");
    cr_expect_eq(pointer, &pointer);
}

Test(pointers, a_pointer_goes_back_to_its_device) {
    int count;
    OK(af_get_device_count(&count));
    void *pointer = allocated(100);
    OK(af_set_device(count - 1));
    OK(af_free_device_v2(pointer));
    cr_expect_eq(live_bytes(), 0);
    OK(af_set_device(0));
    cr_expect_eq(live_bytes(), 0);
}

Test(pointers, the_step_rounds_sizes) {
    size_t step;
    FAILS(AF_ERR_ARG, af_set_mem_step_size(0), "step_bytes is 0");
    FAILS(AF_ERR_ARG, af_set_mem_step_size(SIZE_MAX), "1 GiB");
    void *before = allocated(1001);
    OK(af_set_mem_step_size(1000));
    OK(af_get_mem_step_size(&step));
    void *after = allocated(1001);
    cr_expect(step == 1000 && live_bytes() == 1024 + 2000);
    OK(af_free_device_v2(before) || af_free_device_v2(after));
}

Test(pointers, a_pending_array_has_a_raw_pointer) {
    void *raw;
    OK(af_get_raw_ptr(&raw, filled(f32, DIMS(3), 7)));
    cr_assert(raw);
    if (active_backend() == AF_BACKEND_CPU) cr_expect_eq(((float *)raw)[2], 7);
}

Test(pointers, a_lock_outlives_the_array) {
    af_array a = VECTOR(f32, 1, 2, 3);
    void *raw;
    OK(af_get_raw_ptr(&raw, a));
    cr_expect(!is_locked(a));
    FAILS(AF_ERR_ARG, af_free_device_v2(raw), "af_release_array");
    OK(af_lock_array(a) || af_lock_device_ptr(a) || af_unlock_device_ptr(a));
    cr_expect(!is_locked(a), "locks do not nest");
    cr_expect(device_pointer(a) == raw && is_locked(a));
    drop(a);
    OK(af_device_gc());
    cr_expect_eq(live_buffers(), 1);
    OK(af_free_device_v2(raw));
}

Test(pointers, writing_through_a_pointer_changes_that_array_alone) {
    af_array a = VECTOR(f32, 1, 2, 3), twin = CALL(af_retain_array, a);
    af_array before = CALL(af_add, a, a, false);
    void *pointer = device_pointer(a);
    af_array after = CALL(af_add, a, a, false), flat = CALL(af_moddims, a, 2, DIMS(1, 3).n);
    write_float(pointer, 1, 7);
    EXPECT_VECTOR(a, f32, 1, 7, 3);
    EXPECT_VECTOR(twin, f32, 1, 2, 3);
    EXPECT_VECTOR(before, f32, 2, 4, 6);
    EXPECT_VECTOR(after, f32, 2, 4, 6);
    EXPECT_ARRAY(flat, f32, DIMS(1, 3), NUMBERS(1, 2, 3), 0);
    cr_expect_eq(device_pointer(a), pointer);
    OK(af_unlock_array(a));
    FAILS(AF_ERR_ARG, afx_buffer_upload(pointer, 0, "", 1, NULL), "af_get_device_ptr");
}

Test(pointers, a_view_gets_its_own_copy) {
    af_array a = VECTOR(f32, 1, 2, 3), view = CALL(af_index, a, 1, &(af_seq){1, 2, 1});
    size_t bytes;
    OK(af_get_allocated_bytes(&bytes, view));
    cr_expect(bytes == 1024 && live_buffers() == 1);
    write_float(device_pointer(view), 0, 9);
    EXPECT_VECTOR(view, f32, 9, 3);
    EXPECT_VECTOR(a, f32, 1, 2, 3);
    OK(af_unlock_array(view));
    cr_expect_null(device_pointer(make(f32, DIMS(0), NULL)));
}

Test(pointers, arrays_share_an_adopted_buffer) {
    void *buffer;
    OK(afx_buffer_alloc(&buffer, 16, AFX_ACCESS_READ_WRITE, (float[]){1, 2, 3, 4}));
    af_array a = CALL(af_device_array, buffer, 1, DIMS(4).n, f32), failed;
    af_array odd = CALL(af_create_strided_array, buffer, 1, 1, DIMS(2).n, DIMS(2).n, f32, afDevice);
    FAILS(AF_ERR_SIZE, af_device_array(&failed, buffer, 1, DIMS(257).n, f32), "needs 1028 bytes");
    af_array sum = CALL(af_add, a, a, false);
    write_float(buffer, 3, 8);
    EXPECT_VECTOR(odd, f32, 2, 8);
    EXPECT_VECTOR(sum, f32, 2, 4, 6, 8);
    drop(sum);
    drop(odd);
    OK(af_free_device_v2(buffer));
    FAILS(AF_ERR_ARG, af_free_device_v2(buffer), "already freed");
    EXPECT_VECTOR(a, f32, 1, 2, 3, 8);
    drop(a);
    cr_expect_eq(live_buffers(), 0);
    FAILS(AF_ERR_ARG, af_device_array(&failed, buffer, 1, DIMS(4).n, f32), "already freed");
}

Test(pointers, unlocking_hands_a_buffer_to_its_array) {
    af_array a = CALL(af_device_array, allocated(12), 1, DIMS(3).n, f32);
    cr_expect(is_locked(a));
    OK(af_unlock_array(a));
    drop(a);
    cr_expect_eq(live_buffers(), 0);
}

// AddressSanitizer sees a leak, a double free, or a read past the odd size.
Test(pointers, the_cpu_adopts_memory_from_malloc) {
    af_array failed;
    FAILS(AF_ERR_ARG, af_device_array(&failed, NULL, 1, DIMS(3).n, f32), "data is null");
    if (active_backend() != AF_BACKEND_CPU) return;
    float *owned = memcpy(malloc(12), (float[]){1, 2, 3}, 12), kept[] = {4, 5, 6}, *host;
    FAILS(AF_ERR_ARG, af_device_array(NULL, owned, 1, DIMS(3).n, f32), "null");
    af_array a = CALL(af_device_array, owned, 1, DIMS(3).n, f32);
    af_array tail = CALL(af_device_array, owned + 1, 1, DIMS(2).n, f32);
    af_array again = CALL(af_device_array, owned, 1, DIMS(3).n, f32);
    af_array b = CALL(af_device_array, kept, 1, DIMS(3).n, f32);
    OK(af_lock_array(b));
    EXPECT_VECTOR(CALL(af_mul, a, b, false), f32, 4, 10, 18);
    drop(a);
    drop(again);
    EXPECT_VECTOR(tail, f32, 2, 3);

    OK(af_alloc_host((void **)&host, 12));
    drop(CALL(af_device_array, host, 1, DIMS(3).n, f32));
    FAILS(AF_ERR_ARG, af_free_host(host), "double free");
}
