// Compiling kernels with NVRTC, and launching them.
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/cuda/device.h"

const char driver_prelude[] = "backend/cuda/prelude.h";

// The newest architecture that NVRTC knows and the device can run, or 0.
static int best_architecture(int wanted) {
    int count = 0, known[64], best = 0;
    if (nvrtcGetNumSupportedArchs(&count) || count > COUNT_OF(known) ||
        nvrtcGetSupportedArchs(known))
        return 0;
    for (int i = 0; i < count; i++) {
        if (known[i] <= wanted) best = MAXIMUM(best, known[i]);
    }
    return best;
}

static const char *compile_log(Call *call, nvrtcProgram program) {
    size_t bytes = 0;
    char *log = nvrtcGetProgramLogSize(program, &bytes) ? NULL : call_scratch(call, bytes);
    return log && !nvrtcGetProgramLog(program, log) ? log : "";
}

// A cubin; or PTX, for the driver to finish, where the device is newer than NVRTC.
static Binary compile(Call *call, const CudaDevice *device, const char *source) {
    Binary binary = {0};
    int architecture = best_architecture(device->architecture);
    bool native = architecture == device->architecture;
    nvrtcProgram program;
    if (!REQUIRE(call, architecture, AF_ERR_NOT_SUPPORTED,
                 "%s has compute capability %s, too old for %s", device->facts.name,
                 device->facts.compute, device->facts.toolkit) ||
        !REQUIRE(call, !nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL),
                 AF_ERR_NO_MEM, "NVRTC is out of host memory")) {
        return binary;
    }
    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d", native ? "sm" : "compute",
             architecture);
    // A result must not depend on which operations share a kernel, so multiplies and adds stay
    // apart.
    const char *options[] = {target, "--fmad=false", "--std=c++17", "--disable-warnings"};
    nvrtcResult result = nvrtcCompileProgram(program, COUNT_OF(options), options);
    if (!result) result = (native ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(program, &binary.bytes);
    if (!result && (binary.data = call_allocated(call, malloc(binary.bytes)))) {
        result = (native ? nvrtcGetCUBIN : nvrtcGetPTX)(program, binary.data);
    }
    CHECK(call, !result, AF_ERR_INTERNAL, "a kernel does not compile (%s):\n%s",
          nvrtcGetErrorString(result), compile_log(call, program));
    nvrtcDestroyProgram(&program);
    return binary;
}

static CUresult try_to_load(CUfunction *kernel, Binary binary) {
    CUmodule module;
    CUresult result = cuModuleLoadData(&module, binary.data);
    if (!result && (result = cuModuleGetFunction(kernel, module, "run"))) cuModuleUnload(module);
    return result;
}

// The driver takes device memory for a kernel's code when it loads, and for its stacks when it
// runs.
static bool should_retry(const Call *call, CUresult result) {
    return result == CUDA_ERROR_OUT_OF_MEMORY && memory_collect(call->device);
}

static CUresult load(const Call *call, CUfunction *kernel, Binary binary) {
    CUresult result = try_to_load(kernel, binary);
    return should_retry(call, result) ? try_to_load(kernel, binary) : result;
}

void *driver_build(Call *call, const char *source, Binary *binary) {
    const CudaDevice *device = cuda_device(call, call->device);
    if (device) *binary = compile(call, device, source);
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
    CUresult result = enqueue(device, kernel, groups, arguments);
    if (should_retry(call, result)) result = enqueue(device, kernel, groups, arguments);
    cuda_check(call, result, "cuLaunchKernel");
    cuda_queued(call, device);
}
