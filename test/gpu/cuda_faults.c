// What libaf does when the CUDA driver fails, on the stand-in driver.
#include <cublas_v2.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <pthread.h>

#include "gpu/helpers.h"
#include "standin.h"

enum { MIB = 1 << 20, ALWAYS = -1 };

static void expect_no_backend(const char *words) {
    FAILS(AF_ERR_LOAD_LIB, af_set_backend(AF_BACKEND_CUDA), words);
    int backends;
    OK(af_get_available_backends(&backends));
    cr_expect(!(backends & AF_BACKEND_CUDA));
}

Test(cuda_start, the_stub_is_no_driver) {
    standin_fail("cuInit", CUDA_ERROR_STUB_LIBRARY, ALWAYS);
    expect_no_backend("no CUDA driver is installed, only the toolkit's stub (CUDA_ERROR_STUB_LIB");
}

Test(cuda_start, no_device) {
    standin_fail("cuInit", CUDA_ERROR_NO_DEVICE, ALWAYS);
    expect_no_backend("there is no CUDA device (CUDA_ERROR_NO_DEVICE)");
}

Test(cuda_start, a_driver_that_does_not_match_its_kernel_module) {
    standin_fail("cuInit", CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, ALWAYS);
    expect_no_backend("CUDA_ERROR_SYSTEM_DRIVER_MISMATCH");
}

Test(cuda_start, a_driver_older_than_the_toolkit) {
    setenv("STANDIN_DRIVER_VERSION", "11080", 1);
    expect_no_backend("the driver supports CUDA 11.8");
}

Test(cuda_start, another_backend_takes_over) {
    unsetenv("AF_BACKEND");
    standin_fail("cuInit", CUDA_ERROR_NO_DEVICE, ALWAYS);
    cr_expect(active_backend() != AF_BACKEND_CUDA);
    expect_to_work();
}

SUITE(cuda_faults);

Test(cuda_faults, a_context_that_fails_to_open_is_tried_again) {
    standin_fail("cuDevicePrimaryCtxRetain", CUDA_ERROR_OUT_OF_MEMORY, ALWAYS);
    af_array array;
    FAILS(AF_ERR_NO_MEM, af_randu(&array, 1, DIMS(3).n, f32), "CUDA_ERROR_OUT_OF_MEMORY");
    standin_fail("cuDevicePrimaryCtxRetain", 0, 0);
    expect_to_work();
}

Test(cuda_faults, a_device_newer_than_the_compiler_gets_ptx) {
    setenv("STANDIN_ARCHITECTURE", "990", 1);
    expect_to_work();
}

Test(cuda_faults, a_device_older_than_the_compiler_is_named) {
    setenv("STANDIN_ARCHITECTURE", "35", 1);
    af_array a = VECTOR(f32, 1, 2);
    FAILS(AF_ERR_NOT_SUPPORTED, af_eval(CALL(af_add, a, a, false)), "compute capability 3.5");
}

Test(cuda_faults, out_of_memory_leaves_the_output_and_the_device_good) {
    expect_to_work();
    standin_fail("cuMemAlloc", CUDA_ERROR_OUT_OF_MEMORY, ALWAYS);
    af_array array = &array;
    FAILS(AF_ERR_NO_MEM, af_randu(&array, 1, DIMS(64 * MIB).n, f32), "CUDA_ERROR_OUT_OF_MEMORY");
    cr_expect(array == &array);
    standin_fail("cuMemAlloc", 0, 0);
    expect_to_work();
}

Test(cuda_faults, a_full_device_is_reported_in_the_drivers_words) {
    setenv("STANDIN_MEMORY_MIB", "64", 1);
    void *held, *more;
    FAILS(AF_ERR_NO_MEM, af_alloc_device_v2(&more, 1LL << 40), "gave CUDA_ERROR_OUT_OF_MEMORY");
    OK(af_alloc_device_v2(&held, 40 * MIB));
    FAILS(AF_ERR_NO_MEM, af_alloc_device_v2(&more, 40 * MIB),
          "40.0 MiB live in 1 buffer, none cached, limit 64.0 MiB; the driver gave "
          "CUDA_ERROR_OUT_OF_M");
    OK(af_free_device_v2(held));
}

Test(cuda_faults, an_allocation_gets_the_memory_of_idle_plans) {
    drop(CALL(af_fft, VECTOR(c32, 1, 2), 1, 0));
    standin_fail("cuMemAlloc", CUDA_ERROR_OUT_OF_MEMORY, 2);
    cache_memory(40 * MIB);
    cr_expect_eq(standin_calls("cufftDestroy"), 1);
}

// Takes all that the driver has left, as another library in the process might.
static void exhaust_device(void) {
    size_t available, total;
    CUdeviceptr rest;
    cr_assert(!cuMemGetInfo(&available, &total) && !cuMemAlloc(&rest, available));
}

Test(cuda_faults, cublas_gets_the_memory_that_was_cached) {
    setenv("STANDIN_MEMORY_MIB", "128", 1);
    af_array a = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4));
    cache_memory(1024);
    cache_memory(40 * MIB);
    exhaust_device();
    af_array square = CALL(af_matmul, a, a, AF_MAT_NONE, AF_MAT_NONE);
    EXPECT_ARRAY(square, f32, DIMS(2, 2), NUMBERS(7, 10, 15, 22), 0);
    cr_expect_eq(standin_calls("cublasCreate"), 2);
}

Test(cuda_faults, failures_inside_cublas) {
    af_array a = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4)), square;
    const char *const functions[] = {"cublasCreate", "cublasGemmStridedBatchedEx"};
    for (int i = 0; i < LENGTH(functions); i++) {
        standin_fail(functions[i], CUBLAS_STATUS_ALLOC_FAILED, ALWAYS);
        FAILS(AF_ERR_NO_MEM, af_matmul(&square, a, a, 0, 0), "CUBLAS_STATUS_ALLOC_FAILED");
        standin_fail(functions[i], CUBLAS_STATUS_INTERNAL_ERROR, ALWAYS);
        FAILS(AF_ERR_RUNTIME, af_matmul(&square, a, a, 0, 0), "CUBLAS_STATUS_INTERNAL_ERROR");
        standin_fail(functions[i], 0, 0);
    }
    EXPECT_ARRAY(CALL(af_matmul, a, a, 0, 0), f32, DIMS(2, 2), NUMBERS(7, 10, 15, 22), 0);
}

static void wander_off(int device, size_t bytes, void *calls) {
    OK(af_sync(1));
    ++*(int *)calls;
}

// These are the statuses that users of NVIDIA's libraries meet on a full device.
Test(cuda_faults, a_library_that_fails_to_start_is_given_memory_and_its_own_context) {
    int calls = 0;
    OK(afx_mem_set_out_of_memory_hook(wander_off, &calls));
    standin_fail("cublasCreate", CUBLAS_STATUS_NOT_INITIALIZED, 1);
    standin_fail("cusolverDnCreate", CUSOLVER_STATUS_INTERNAL_ERROR, 1);
    standin_fail("cufftMakePlanMany64", CUFFT_INTERNAL_ERROR, 1);
    af_array a = make(f32, DIMS(2, 2), NUMBERS(4, 0, 0, 9));
    EXPECT_ARRAY(CALL(af_matmul, a, a, 0, 0), f32, DIMS(2, 2), NUMBERS(16, 0, 0, 81), 0);
    unsigned rank;
    OK(af_rank(&rank, a, 1e-5));
    cr_expect_eq(rank, 2);
    EXPECT_VECTOR(CALL(af_fft, VECTOR(c32, 1, 2), 1, 0), c32, 3, -1);
    cr_expect_eq(calls, 3);
}

Test(cuda_faults, each_library_has_its_status_named) {
    af_array a = make(c32, DIMS(2, 2), NUMBERS(4, 0, 0, 9)), out;
    standin_fail("cusolverDnCreate", CUSOLVER_STATUS_ALLOC_FAILED, ALWAYS);
    FAILS(AF_ERR_NO_MEM, af_svd(&out, &out, &out, a), "CUSOLVER_STATUS_ALLOC_FAILED");
    standin_fail("cufftExecC2C", CUFFT_EXEC_FAILED, ALWAYS);
    FAILS(AF_ERR_RUNTIME, af_fft(&out, a, 1, 0), "CUFFT_EXEC_FAILED");
}

Test(cuda_faults, loading_and_launching_get_the_memory_that_was_cached) {
    af_array a = VECTOR(f32, 1, 2, 3);
    const char *const functions[] = {"cuModuleLoadData", "cuLaunchKernel"};
    for (int i = 0; i < LENGTH(functions); i++) {
        cache_memory(40 * MIB);
        standin_fail(functions[i], CUDA_ERROR_OUT_OF_MEMORY, 1);
        EXPECT_VECTOR(CALL(af_add, a, a, false), f32, 2, 4, 6);
        cr_expect(standin_allocated(0) < 40 * MIB, "%s", functions[i]);
    }
}

// Copies in, computes, multiplies, reduces and copies out.
static af_err compute(double *total) {
    af_array a = NULL, twice = NULL, product = NULL;
    af_err error = af_create_array(&a, (float[]){1, 2, 3, 4}, 2, DIMS(2, 2).n, f32);
    if (!error) error = af_add(&twice, a, a, false);
    if (!error) error = af_matmul(&product, a, twice, AF_MAT_NONE, AF_MAT_NONE);
    if (!error) error = af_sum_all(total, &(double){0}, product);
    OK(af_release_array(a) | af_release_array(twice) | af_release_array(product));
    return error;
}

Test(cuda_faults, any_call_may_fail_and_nothing_is_lost) {
    const char *const functions[] = {
        "cuStreamCreate",      "cuCtxSetCurrent",   "cuCtxGetCurrent",
        "cuMemAlloc",          "cuMemcpyHtoDAsync", "cuModuleLoadData",
        "cuModuleGetFunction", "cuLaunchKernel",    "cuMemcpyDtoHAsync"};
    double total = 0;
    for (int i = 0; i < LENGTH(functions); i++) {
        standin_fail(functions[i], CUDA_ERROR_UNKNOWN, ALWAYS);
        expect_failure(compute(&total), AF_ERR_RUNTIME, "CUDA_ERROR_UNKNOWN", functions[i]);
        standin_fail(functions[i], 0, 0);
        cr_expect_eq(live_buffers(), 0, "%s", functions[i]);
    }
    OK(compute(&total));
    cr_expect_eq(total, 108);
}

Test(cuda_faults, a_failed_launch_leaves_the_expression_pending) {
    af_array sum = pending_sum();
    standin_fail("cuLaunchKernel", CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 1);
    FAILS(AF_ERR_RUNTIME, af_eval(sum), "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES");
    EXPECT_VECTOR(sum, f32, 2, 4, 6);
}

static void write_astray(void *arguments) { **(volatile char **)arguments = 0; }

Test(cuda_faults, a_sticky_error_is_latched_on_its_own_device) {
    af_array sum = pending_sum(), array;
    cr_assert(!standin_defer(NULL, write_astray, &(char *){NULL}, sizeof(char *)));
    FAILS(AF_ERR_RUNTIME, af_sync(-1), "CUDA_ERROR_ILLEGAL_ADDRESS");
    long allocations = standin_calls("cuMemAlloc");
    FAILS(AF_ERR_RUNTIME, af_eval(sum), "until the process restarts, after CUDA_ERROR_ILLEGAL_AD");
    FAILS(AF_ERR_RUNTIME, af_randu(&array, 1, DIMS(64 * MIB).n, f32), "CUDA_ERROR_ILLEGAL_ADDRESS");
    cr_expect_eq(standin_calls("cuMemAlloc"), allocations);
    drop(sum);
    OK(af_set_device(1));
    expect_to_work();
}

Test(cuda_faults, a_sticky_error_that_a_library_meets_keeps_the_drivers_name) {
    af_array a = make(f32, DIMS(2, 2), NUMBERS(1, 2, 3, 4)), square;
    CALL(af_matmul, a, a, 0, 0);
    cr_assert(!standin_defer(NULL, write_astray, &(char *){NULL}, sizeof(char *)));
    standin_fail("cublasGemmStridedBatchedEx", CUBLAS_STATUS_EXECUTION_FAILED, 1);
    FAILS(AF_ERR_RUNTIME, af_matmul(&square, a, a, 0, 0), "CUDA_ERROR_ILLEGAL_ADDRESS");
    OK(af_set_device(1) || af_set_device(0));
}

Test(cuda_faults, a_sticky_error_is_not_taken_for_lack_of_memory) {
    cache_memory(MIB);
    long allocations = standin_calls("cuMemAlloc");
    standin_fail("cuMemAlloc", CUDA_ERROR_LAUNCH_FAILED, ALWAYS);
    af_array array;
    FAILS(AF_ERR_RUNTIME, af_randu(&array, 1, DIMS(64 * MIB).n, f32), "CUDA_ERROR_LAUNCH_FAILED");
    cr_expect_eq(standin_calls("cuMemAlloc"), allocations + 1);
}

static bool refuses_after_fork(af_array sum) {
    return gives(af_eval(sum), AF_ERR_RUNTIME, "forked after it started (CUDA_ERROR_NOT_INITIAL") &&
           gives(af_sync(-1), AF_ERR_RUNTIME, "forked") && af_release_array(sum) == AF_SUCCESS;
}

Test(cuda_faults, a_forked_child_is_told_and_the_parent_carries_on) {
    af_array sum = pending_sum();
    cr_expect(holds_in_child(refuses_after_fork, sum));
    EXPECT_VECTOR(sum, f32, 2, 4, 6);
}

static bool computes(af_array unused) {
    float value = 0;
    af_array a, sum;
    return !af_create_array(&a, &(float){2}, 1, DIMS(1).n, f32) && !af_add(&sum, a, a, false) &&
           !af_get_data_ptr(&value, sum) && value == 4;
}

Test(cuda_start, a_child_forked_before_the_first_call_works) {
    cr_expect(holds_in_child(computes, NULL));
}

static af_array survivor;

// The handler runs after the driver's own, which was registered later.
static void free_at_exit(void) {
    float value;
    af_array other;
    bool good = gives(af_get_data_ptr(&value, survivor), AF_ERR_RUNTIME, "_DEINITIALIZED") &&
                af_retain_array(&other, survivor) == AF_SUCCESS && !af_release_array(other) &&
                !af_release_array(survivor) && !af_device_gc();
    _exit(!good);
}

static bool exit_with_an_array(af_array unused) {
    atexit(free_at_exit);
    if (af_create_array(&survivor, &(float){2}, 1, DIMS(1).n, f32) == AF_SUCCESS) exit(1);
    return false;
}

Test(cuda_start, frees_during_exit_succeed) { cr_expect(holds_in_child(exit_with_an_array, NULL)); }

static void *release_and_collect(void *array) {
    return af_release_array(array) || af_device_gc() ? array : NULL;
}

Test(cuda_faults, a_thread_without_a_context_gives_memory_back) {
    af_array array;
    OK(af_create_handle(&array, 1, DIMS(MIB).n, f32));
    OK(af_eval(array));
    pthread_t thread;
    void *failed;
    cr_assert(!pthread_create(&thread, NULL, release_and_collect, array));
    cr_assert(!pthread_join(thread, &failed) && !failed);
    cr_expect_eq(standin_allocated(0), 0);
}
