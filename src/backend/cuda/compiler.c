// Compiling with NVRTC.
#include "backend/cuda/compiler.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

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

// NVRTC opens this library by its name, and without our run path, which may be the only way to the
// toolkit. It does find one that is loaded. If this fails, NVRTC's log says what is missing.
static void load_builtins(void) {
    int major = 0, minor = 0;
    char file[64];
    nvrtcVersion(&major, &minor);
    snprintf(file, sizeof file, "libnvrtc-builtins.so.%d.%d", major, minor);
    if (!dlopen(file, RTLD_NOW | RTLD_LOCAL)) dlerror();
}

static const char *compile_log(Call *call, nvrtcProgram program) {
    size_t bytes = 0;
    char *log = nvrtcGetProgramLogSize(program, &bytes) ? NULL : call_scratch(call, bytes);
    return log && !nvrtcGetProgramLog(program, log) ? log : "";
}

Binary cuda_compile(Call *call, const CudaDevice *device, const char *source,
                    const char *const *options, int count, af_err rejection) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_builtins);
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
    const char *all[1 + MOST_COMPILER_OPTIONS] = {target};
    for (int i = 0; i < count; i++) all[1 + i] = options[i];
    nvrtcResult result = nvrtcCompileProgram(program, 1 + count, all);
    if (!result) result = (native ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(program, &binary.bytes);
    if (!result && (binary.data = call_allocated(call, malloc(binary.bytes)))) {
        result = (native ? nvrtcGetCUBIN : nvrtcGetPTX)(program, binary.data);
    }
    CHECK(call, !result, rejection, "a kernel does not compile (%s):\n%s",
          nvrtcGetErrorString(result), compile_log(call, program));
    nvrtcDestroyProgram(&program);
    return binary;
}
