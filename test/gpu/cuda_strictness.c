// The stand-in driver refuses what a GPU would, so that passing on it means something.
#include <nvrtc.h>
#include <signal.h>

#include "gpu/helpers.h"
#include "standin.h"

static CUcontext contexts[2];
static CUdeviceptr memory;

static void start(void) {
    cr_assert(!cuInit(0) && !cuDevicePrimaryCtxRetain(&contexts[0], 0) &&
              !cuDevicePrimaryCtxRetain(&contexts[1], 1));
    cr_assert_eq(cuMemAlloc(&memory, 256), CUDA_ERROR_INVALID_CONTEXT);
    cr_assert(!cuCtxSetCurrent(contexts[0]) && !cuMemAlloc(&memory, 256));
}

TestSuite(standin, .init = start);

// Null if it does not compile.
static CUfunction kernel_of(const char *source, const char *option) {
    nvrtcProgram program;
    size_t bytes;
    cr_assert(!nvrtcCreateProgram(&program, source, "test.cu", 0, NULL, NULL));
    if (nvrtcCompileProgram(program, 2, (const char *[]){"-arch=sm_90", option})) return NULL;
    cr_assert(!nvrtcGetCUBINSize(program, &bytes));
    char *image = scratch(bytes);
    CUmodule module;
    CUfunction kernel;
    cr_assert(!nvrtcGetCUBIN(program, image) && !cuModuleLoadData(&module, image) &&
              !cuModuleGetFunction(&kernel, module, "mark"));
    return kernel;
}

static CUresult mark(unsigned grid_y, unsigned threads, CUdeviceptr address) {
    static CUfunction kernel;
    if (!kernel)
        kernel =
            kernel_of("extern \"C\" __global__ void mark(int *p) { p[threadIdx.x] = 7; }", "-w");
    return cuLaunchKernel(kernel, 1, grid_y, 1, threads, 1, 1, 0, NULL, (void *[]){&address}, NULL);
}

Test(standin, the_host_cannot_read_device_memory, .signal = SIGSEGV) {
    (void)*(volatile char *)memory;
}

Test(standin, memory_starts_poisoned_and_work_waits) {
    int values[2] = {0, 0};
    cr_assert(!mark(1, 1, memory) && !cuMemcpyDtoHAsync(values, memory, sizeof values, NULL));
    cr_expect_eq(values[0], 0);
    cr_assert(!cuCtxSynchronize());
    cr_expect(values[0] == 7 && values[1] == -1);
}

Test(standin, launch_limits_hold) {
    cr_expect_eq(mark(65536, 1, memory), CUDA_ERROR_INVALID_VALUE);
    cr_expect_eq(mark(1, 1025, memory), CUDA_ERROR_INVALID_VALUE);
    cr_expect_eq(mark(0, 1, memory), CUDA_ERROR_INVALID_VALUE);
    cr_assert(!cuCtxSetCurrent(contexts[1]));
    cr_expect_eq(mark(1, 1, memory), CUDA_ERROR_INVALID_HANDLE);
}

Test(standin, an_overrun_ruins_the_context) {
    cr_assert(!mark(1, 65, memory));
    cr_expect_eq(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
    cr_expect_eq(cuMemAlloc(&memory, 1), CUDA_ERROR_ILLEGAL_ADDRESS);
}

Test(standin, a_misaligned_access_faults) {
    cr_assert(!mark(1, 1, memory + 2));
    cr_expect_eq(cuCtxSynchronize(), CUDA_ERROR_MISALIGNED_ADDRESS);
}

Test(standin, the_other_devices_memory_is_out_of_reach) {
    cr_assert(!cuCtxSetCurrent(contexts[1]) && !cuMemAlloc(&memory, 256));
    cr_assert(!cuCtxSetCurrent(contexts[0]) && !mark(1, 1, memory));
    cr_expect_eq(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

Test(standin, a_kernel_that_spills_is_refused) {
    const char *source = "extern \"C\" __global__ void mark(volatile float *p) { float v[64];"
                         "_Pragma(\"unroll\") for (int i = 0; i < 64; i++) v[i] = p[i];"
                         "_Pragma(\"unroll\") for (int i = 0; i < 64; i++) p[i] = v[63 - i]; }";
    cr_expect(kernel_of(source, "--maxrregcount=128"));
    cr_expect(!kernel_of(source, "--maxrregcount=32"));
}
