// Users' kernels on CUDA.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/cuda/compiler.h"
#include "backend/interface/services.h"

enum { CHOSEN_GROUP = 256 };

void *backend_program_build(Call *call, const char *source, const char *options) {
    const CudaDevice *device = cuda_device(call, call->device);
    char *words = call_scratch(call, strlen(options) + 1), *rest;
    if (!words) return NULL;
    memcpy(words, options, strlen(options) + 1);
    const char *list[MOST_COMPILER_OPTIONS + 1];
    int count = 0;
    while (count <= MOST_COMPILER_OPTIONS &&
           (list[count] = strtok_r(count ? NULL : words, " \t\r\n", &rest)))
        count++;
    if (!REQUIRE(call, count <= MOST_COMPILER_OPTIONS, AF_ERR_ARG, "there are more than %d options",
                 MOST_COMPILER_OPTIONS)) {
        return NULL;
    }
    Binary binary = cuda_compile(call, device, source, list, count, AF_ERR_ARG);
    CUmodule module = NULL;
    if (!call->error) {
        CUresult result = cuModuleLoadData(&module, binary.data);
        if (result == CUDA_ERROR_OUT_OF_MEMORY && cuda_relieve(call)) {
            result = cuModuleLoadData(&module, binary.data);
        }
        cuda_check(call, result, "cuModuleLoadData");
    }
    free(binary.data);
    return call->error ? NULL : module;
}

void backend_program_free(int device, void *program) {
    if (!cuda_begin_freeing(device, true)) return;
    cuModuleUnload(program);
    cuda_end_freeing();
}

// The driver reads as many values as the kernel takes, of its sizes. Since 12.4 it can say which.
static void check_parameters(Call *call, CUfunction kernel, const UserLaunch *launch) {
    CUresult (*parameter)(CUfunction, size_t, size_t * offset, size_t * bytes);
    void *symbol = dlsym(RTLD_DEFAULT, "cuFuncGetParamInfo");
    if (!symbol) return;
    memcpy(&parameter, &symbol, sizeof symbol);
    size_t given = 0, taken = 0, offset, bytes;
    while (parameter(kernel, taken, &offset, &bytes) == CUDA_SUCCESS) taken++;
    for (int i = 0; i < launch->count; i++) {
        const UserArgument *argument = &launch->arguments[i];
        if (argument->passing == PASS_SHARED || parameter(kernel, given++, &offset, &bytes))
            continue;
        CHECK(call, argument->bytes == bytes, AF_ERR_ARG,
              "arguments[%d] has %zu bytes, which is not what the kernel %s takes there", i,
              argument->bytes, launch->name);
    }
    CHECK(call, given == taken, AF_ERR_ARG, "the kernel %s takes %zu arguments, not %zu",
          launch->name, taken, given);
}

static CUresult enqueue(const CudaDevice *device, CUfunction kernel, const size_t *grid,
                        const size_t *group, size_t shared, void **values) {
    return cuLaunchKernel(kernel, (unsigned)grid[0], (unsigned)grid[1], (unsigned)grid[2],
                          (unsigned)group[0], (unsigned)group[1], (unsigned)group[2],
                          (unsigned)shared, device->stream, values, NULL);
}

void backend_program_launch(Call *call, void *program, const UserLaunch *launch) {
    CudaDevice *device = cuda_device(call, call->device);
    void **values = call_scratch(call, (size_t)launch->count * sizeof *values);
    if (!values) return;
    CUfunction kernel = NULL;
    CUresult result = cuModuleGetFunction(&kernel, program, launch->name);
    CHECK(call, result != CUDA_ERROR_NOT_FOUND, AF_ERR_ARG,
          "the program has no kernel called %s; is it declared extern \"C\"?", launch->name);
    if (!cuda_check(call, result, "cuModuleGetFunction")) return;
    check_parameters(call, kernel, launch);

    size_t shared = 0, group[3] = {launch->local[0], launch->local[1], launch->local[2]}, grid[3];
    for (int i = 0, count = 0; i < launch->count; i++) {
        UserArgument *argument = &launch->arguments[i];
        if (argument->passing == PASS_SHARED) shared += MINIMUM(argument->bytes, INT32_MAX);
        else values[count++] = argument->value ? (void *)argument->value : &argument->block;
    }
    if (!group[0]) {
        for (group[0] = CHOSEN_GROUP; launch->global[0] % group[0];) group[0]--;
    }
    bool fits = shared <= INT32_MAX;
    for (int d = 0; d < 3; d++) {
        grid[d] = launch->global[d] / group[d];
        fits = fits && grid[d] <= INT32_MAX && group[d] <= INT32_MAX;
    }
    if (call->error) return;
    profile_work_begins(call);
    result = fits ? enqueue(device, kernel, grid, group, shared, values) : CUDA_ERROR_INVALID_VALUE;
    if (result == CUDA_ERROR_OUT_OF_MEMORY && cuda_relieve(call)) {
        result = enqueue(device, kernel, grid, group, shared, values);
    }
    CHECK(
        call, result != CUDA_ERROR_INVALID_VALUE && result != CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
        AF_ERR_SIZE,
        "the kernel %s cannot run in groups of %zux%zux%zu threads, on a grid of %zux%zux%zu, with "
        "%zu shared bytes",
        launch->name, group[0], group[1], group[2], grid[0], grid[1], grid[2], shared);
    cuda_check(call, result, "cuLaunchKernel");
    cuda_queued(call, device);
}
