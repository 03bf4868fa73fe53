// Building, loading and launching libaf's own kernels on CUDA.
#include "backend/common/diagnostics/profile.h"
#include "backend/cuda/compiler.h"

const char driver_prelude[] = "backend/cuda/prelude.h";

static CUresult try_to_load(CUfunction *kernel, Binary binary) {
    CUmodule module;
    CUresult result = cuModuleLoadData(&module, binary.data);
    if (!result && (result = cuModuleGetFunction(kernel, module, "run"))) cuModuleUnload(module);
    return result;
}

// The driver takes device memory for a kernel's code. The user's hook is not called, because the
// kernel cache is locked.
static CUresult load(const Call *call, CUfunction *kernel, Binary binary) {
    CUresult result = try_to_load(kernel, binary);
    bool again = result == CUDA_ERROR_OUT_OF_MEMORY && memory_collect(call->device);
    return again ? try_to_load(kernel, binary) : result;
}

void *driver_build(Call *call, const char *source, Binary *binary) {
    const CudaDevice *device = cuda_device(call, call->device);
    // A result must not depend on what shares a kernel, so multiplies and adds stay apart.
    static const char *const options[] = {"--fmad=false", "--std=c++17", "--disable-warnings"};
    if (device)
        *binary = cuda_compile(call, device, source, options, COUNT_OF(options), AF_ERR_INTERNAL);
    CUfunction kernel = NULL;
    bool loaded =
        !call->error && cuda_check(call, load(call, &kernel, *binary), "cuModuleLoadData");
    return loaded ? kernel : NULL;
}

void *driver_load(Call *call, Binary binary) {
    CUfunction kernel = NULL;
    bool loaded = cuda_device(call, call->device) && load(call, &kernel, binary) == CUDA_SUCCESS;
    return loaded ? kernel : NULL;
}

static CUresult enqueue(const CudaDevice *device, CUfunction kernel, dim_t groups,
                        Arguments *arguments) {
    return cuLaunchKernel(kernel, (unsigned)groups, 1, 1, (unsigned)device->driver.group_size, 1, 1,
                          0, device->stream, arguments->values, NULL);
}

void driver_launch(Call *call, void *kernel, dim_t groups, Arguments *arguments) {
    CudaDevice *device = cuda_device(call, call->device);
    if (!REQUIRE(call, groups <= INT32_MAX, AF_ERR_SIZE,
                 "the work needs %lld blocks, more than CUDA launches", groups))
        return;
    profile_work_begins(call);
    CUresult result = enqueue(device, kernel, groups, arguments);
    // The driver takes memory for the threads' stacks.
    if (result == CUDA_ERROR_OUT_OF_MEMORY && cuda_relieve(call)) {
        result = enqueue(device, kernel, groups, arguments);
    }
    cuda_check(call, result, "cuLaunchKernel");
    cuda_queued(call, device);
}
