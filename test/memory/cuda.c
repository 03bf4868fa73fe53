// Working beside the user's own CUDA code, on the stand-in driver.
#include <af/cuda.h>

#include "standin.h"
#include "support/memory.h"

SUITE(cuda);

Test(cuda, pinned_memory_is_page_locked) {
    void *pinned;
    CUmemorytype type;
    OK(af_alloc_pinned(&pinned, 100));
    cr_expect(
        !cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)pinned) &&
        type == CU_MEMORYTYPE_HOST);
    OK(af_free_pinned(pinned));
}

Test(cuda, the_user_shares_the_stream_and_hands_over_memory) {
    cudaStream_t stream;
    CUdeviceptr address;
    int native, active;
    OK(afcu_get_native_id(&native, 1) || afcu_set_native_id(native) || af_get_device(&active));
    OK(afcu_get_stream(&stream, 1));
    cr_assert(active == 1 && !cuMemAlloc(&address, 8));
    cr_assert(!cuMemcpyHtoDAsync(address, (float[]){1, 2}, 8, stream));
    af_array failed, a = CALL(af_device_array, (void *)address, 1, DIMS(2).n, f32);
    FAILS(AF_ERR_SIZE, af_device_array(&failed, (void *)address, 1, DIMS(9999).n, f32), "needs");
    FAILS(AF_ERR_ARG, af_device_array(&failed, &native, 1, DIMS(1).n, f32), "not CUDA device");
    EXPECT_VECTOR(a, f32, 1, 2);
    OK(af_set_device(0));
    drop(a);
    cr_expect_eq(standin_allocated(1), 0);
    FAILS(AF_ERR_ARG, afcu_get_stream(&stream, 2), "id is 2");
    OK(afcu_cublasSetMathMode(CUBLAS_DEFAULT_MATH));
    cr_expect_eq(standin_calls("cublasSetMathMode"), 2); // libaf's own mode, and then the user's
}

Test(cuda, the_users_own_calls_go_to_the_active_device) {
    CUdeviceptr address;
    af_array failed;
    OK(af_set_device(1));
    cr_assert(standin_current_device() == 1 && !cuMemAlloc(&address, 8));
    OK(af_set_device(0));
    cr_expect_eq(standin_current_device(), 0);
    FAILS(AF_ERR_DEVICE, af_device_array(&failed, (void *)address, 1, DIMS(2).n, f32),
          "is on CUDA device 1, but the active device is 0");
}

Test(cuda, no_event_leaks) {
    af_event event;
    void *buffer = allocated(4);
    OK(af_create_event(&event));
    for (int i = 0; i < 5; i++) OK(afx_buffer_upload(buffer, 0, "abc", 4, event));
    OK(af_set_device(1) || af_enqueue_wait_event(event) || af_sync(-1) || af_delete_event(event));
    OK(af_free_device_v2(buffer));
    cr_expect(standin_calls("cuEventCreate") == 5 && standin_calls("cuEventDestroy") == 5);
}

Test(cuda, a_failure_names_the_scope_which_still_ends) {
    afx_scope scope;
    void *buffer;
    OK(afx_scope_begin(&scope, "training", NULL) || afx_scope_alloc(&buffer, scope, 100));
    standin_fail("cuStreamSynchronize", CUDA_ERROR_ILLEGAL_ADDRESS, 1);
    FAILS(AF_ERR_RUNTIME, afx_scope_sync(scope), "scope \"training\": cuStreamSynchronize failed");
    FAILS(AF_ERR_RUNTIME, afx_scope_end(scope), "scope \"training\"");
    cr_expect_eq(live_buffers(), 0);
}
