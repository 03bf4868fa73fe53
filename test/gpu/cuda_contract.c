// libaf relies on no more than NVIDIA's driver promises, and leaves its other users undisturbed.
#include <pthread.h>

#include "gpu/helpers.h"
#include "standin.h"

enum { KIB = 1024 };

static void finish_both(void) {
    for (int device = 0; device < 2; device++) {
        af_set_device(device);
        finish_test();
    }
}

TestSuite(cuda_contract, .fini = finish_both);

Test(cuda_contract, memory_that_is_mapped_in_chunks_is_one_block) {
    enum { CHUNK = 4 * KIB, CHUNKS = 3, COUNT = CHUNKS * CHUNK / 4, SKIPPED = 64 };
    static float values[COUNT] = {[COUNT - 1] = 7};
    CUdeviceptr address;
    OK(af_set_device(0));
    cr_assert(!standin_allocate_in_chunks(&address, CHUNK, CHUNKS) &&
              !cuMemcpyHtoD(address, values, sizeof values));
    float *data = (float *)address + SKIPPED;
    af_array array = CALL(afx_wrap_array, data, 0, 1, DIMS(COUNT - SKIPPED).n, NULL, f32, NULL, 0);
    cr_expect(values_of(array)[COUNT - SKIPPED - 1] == 7);
    FAILS(AF_ERR_SIZE,
          afx_wrap_array(&array, data, 0, 1, DIMS(COUNT - SKIPPED + 1).n, NULL, f32, NULL, NULL),
          "has 12032");
}

Test(cuda_contract, a_free_comes_after_the_work_that_is_queued) {
    setenv("AF_MEM_DEBUG", "1", 1);
    af_array a = VECTOR(f32, 1, 2, 3), sum = CALL(af_add, a, a, false);
    OK(af_eval(sum));
    drop(a);
    EXPECT_VECTOR(sum, f32, 2, 4, 6);
}

// There are enough small ones to use libaf's pinned memory several times over.
static void expect_uploads_to_keep_their_values(void) {
    enum { UPLOADS = 90, LARGE = 100 * KIB };
    static unsigned char host[LARGE];
    af_array arrays[UPLOADS];
    for (int i = 0; i < UPLOADS; i++) {
        memset(host, i, sizeof host);
        arrays[i] = CALL(af_create_array, host, 1, DIMS(i % 45 ? 700 * i + 1 : LARGE).n, u8);
    }
    for (int i = 0; i < UPLOADS; i++) {
        dim_t count;
        OK(af_get_elements(&count, arrays[i]) || af_get_data_ptr(host, arrays[i]));
        cr_assert(host[0] == i && host[count - 1] == i, "upload %d", i);
    }
}

Test(cuda_contract, host_memory_is_free_as_soon_as_it_is_uploaded) {
    expect_uploads_to_keep_their_values();
}

Test(cuda_contract, uploads_can_do_without_pinned_memory) {
    standin_fail("cuMemHostAlloc", CUDA_ERROR_OUT_OF_MEMORY, -1);
    expect_uploads_to_keep_their_values();
}

Test(cuda_contract, small_uploads_do_not_wait) {
    for (int i = 0; i < 100; i++) VECTOR(f32, 1, 2, 3);
    cr_expect_eq(standin_take_log().waits, 0);
}

Test(cuda_contract, only_choosing_a_device_changes_the_current_one) {
    setenv("AF_MEM_DEBUG", "1", 1);
    af_event event;
    af_array a = VECTOR(c32, 1, 2), spectrum = CALL(af_fft, a, 1, 0);
    OK(af_create_event(&event) || af_mark_event(event));
    cr_expect_eq(standin_current_device(), 0);

    // As cudaSetDevice does.
    CUcontext theirs;
    cr_assert(!cuDevicePrimaryCtxRetain(&theirs, 1) && !cuCtxSetCurrent(theirs));
#define UNDISTURBED(...)                                                                           \
    __VA_ARGS__;                                                                                   \
    cr_expect_eq(standin_current_device(), 1, "%s", #__VA_ARGS__)
    UNDISTURBED(EXPECT_VECTOR(spectrum, c32, 3, -1));
    UNDISTURBED(expect_to_work());
    UNDISTURBED(drop(a));
    UNDISTURBED(OK(af_delete_event(event)));
    UNDISTURBED(OK(af_device_gc()));
    OK(af_set_device(0));
    cr_expect_eq(standin_current_device(), 0);
}

static void *read_and_release(void *array) {
    float value;
    bool good = !af_get_data_ptr(&value, array) && !af_release_array(array);
    return good && standin_current_device() == -1 ? NULL : array;
}

// To the CUDA runtime, a thread without a context is on device 0.
Test(cuda_contract, a_thread_is_not_left_on_the_device_of_what_it_released) {
    setenv("AF_MEM_DEBUG", "1", 1);
    af_array array;
    OK(af_set_device(1) || af_create_array(&array, &(float){1}, 1, DIMS(1).n, f32));
    pthread_t thread;
    void *failed;
    cr_assert(!pthread_create(&thread, NULL, read_and_release, array));
    cr_expect(!pthread_join(thread, &failed) && !failed);
}

// The copy must come after the sum, and before the next use of the sum's memory.
static StandinLog move_a_sum(void) {
    af_array sum = pending_sum();
    OK(af_eval(sum) || af_set_device(1));
    standin_take_log();
    af_array same = CALL(af_flat, sum);
    StandinLog log = standin_take_log();
    OK(af_set_device(0));
    for (int i = 0; i < 4; i++) VECTOR(f32, 7, 8, 9);
    OK(af_sync(0));
    EXPECT_VECTOR(same, f32, 2, 4, 6);
    return log;
}

Test(cuda_contract, an_array_moves_straight_to_its_peer) {
    for (int i = 0; i < 2; i++) {
        StandinLog log = move_a_sum();
        cr_expect(log.launches == 1 && !log.transferred && !log.waits, "%s", log.lines);
    }
    cr_expect_eq(standin_calls("cuCtxEnablePeerAccess"), 1);
}

Test(cuda_contract, an_array_moves_between_devices_that_are_not_peers) {
    standin_fail("cuCtxEnablePeerAccess", CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, -1);
    cr_expect_eq(move_a_sum().transferred, 12);
}
