// Fourier transforms with VkFFT. Its real transforms refuse some lengths, so they are not used.
#include "backend/opencl/opencl.h"

#include "backend/common/runtime/fft_plans.h"
#include "base/type.h"

const FftAbilities backend_fft_abilities = {.real = false, .scaling = false};

#ifdef HAVE_VKFFT

#include <stdio.h>

#include "backend/common/diagnostics/profile.h"
#include "base/c_locale.h"

// VkFFT would print a failed kernel, and change the whole process's locale while it writes one.
#undef printf
#define printf(...) ((void)0)
#define setlocale(category, name) NULL
#define VKFFT_BACKEND 3
#include <vkFFT.h>

// VkFFT keeps pointers to all of these.
typedef struct {
    VkFFTApplication application;
    cl_mem data, workspace;
    uint64_t data_bytes, workspace_bytes;
} Plan;

static bool is_out_of_memory(VkFFTResult result) {
    return result == VKFFT_ERROR_MALLOC_FAILED || result == VKFFT_ERROR_FAILED_TO_ALLOCATE;
}

static bool check(Call *call, VkFFTResult result, const FftShape *shape, const char *what) {
    const dim_t *n = shape->lengths;
    return REQUIRE(call, !result, is_out_of_memory(result) ? AF_ERR_NO_MEM : AF_ERR_RUNTIME,
                   "VkFFT failed to %s a transform of %s on OpenCL device %d with error %d", what,
                   shape_phrase(shape_of(n[0], n[1], n[2], 1)).text, call->device, (int)result);
}

static VkFFTResult initialise(Plan *plan, OpenclDevice *device, const FftShape *shape) {
    uint64_t bytes = (uint64_t)(fft_elements(shape) * shape->batch * type_size(shape->type));
    // VkFFT raises workspace_bytes where it pads a length.
    *plan = (Plan){.data_bytes = bytes, .workspace_bytes = bytes};
    VkFFTConfiguration configuration = {
        .FFTdim = (uint64_t)shape->rank,
        .numberBatches = (uint64_t)shape->batch,
        .device = &device->id,
        .context = &device->context,
        .bufferSize = &plan->data_bytes,
        .userTempBuffer = 1,
        .tempBufferSize = &plan->workspace_bytes,
        .doublePrecision = shape->type == c64,
        .useLUT = 1, // the alternative is the device's native sine, of no stated accuracy
        .makeForwardPlanOnly = shape->kind == FFT_FORWARD,
        .makeInversePlanOnly = shape->kind == FFT_INVERSE,
    };
    for (int d = 0; d < 3; d++) configuration.size[d] = (uint64_t)shape->lengths[d];
    locale_t before = uselocale(c_locale());
    VkFFTResult result = initializeVkFFT(&plan->application, configuration);
    uselocale(before);
    return result;
}

void *backend_fft_plan(Call *call, const FftShape *shape) {
    OpenclDevice *device = opencl_device(call, call->device);
    Plan *plan = device ? call_allocated(call, malloc(sizeof *plan)) : NULL;
    if (!plan) return NULL;
    VkFFTResult result = initialise(plan, device, shape);
    if (is_out_of_memory(result)) {
        memory_relieve(call->device);
        result = initialise(plan, device, shape);
    }
    if (check(call, result, shape, "plan")) return plan;
    free(plan);
    return NULL;
}

void backend_fft_destroy(int device, const FftShape *shape, void *plan) {
    if (!opencl_is_forked()) deleteVkFFT(&((Plan *)plan)->application);
    free(plan);
}

// Only a line that is too long for local memory needs one.
static bool needs_workspace(const Plan *plan, const FftShape *shape) {
    const VkFFTPlan *passes = shape->kind == FFT_FORWARD ? plan->application.localFFTPlan
                                                         : plan->application.localFFTPlan_inverse;
    for (int d = 0; d < shape->rank; d++) {
        if (passes->numAxisUploads[d] > 1) return true;
    }
    return false;
}

void backend_fft(Call *call, const FftShape *shape, Buffer *in, Buffer *out, double factor) {
    OpenclDevice *device = opencl_device(call, call->device);
    Plan *plan = fft_plan_borrow(call, shape);
    if (!plan) return;
    const Buffer *workspace =
        needs_workspace(plan, shape) ? buffer_workspace(call, plan->workspace_bytes) : out;
    profile_work_begins(call);
    if (workspace && in != out) backend_copy(call, out->memory, 0, in->memory, 0, plan->data_bytes);
    if (call->error) return;
    plan->data = out->memory;
    plan->workspace = workspace->memory;
    VkFFTLaunchParams launch = {
        .commandQueue = &device->queue, .buffer = &plan->data, .tempBuffer = &plan->workspace};
    int direction = shape->kind == FFT_FORWARD ? -1 : 1;
    check(call, VkFFTAppend(&plan->application, direction, &launch), shape, "run");
    opencl_queued(call, device);
}

#else

void *backend_fft_plan(Call *call, const FftShape *shape) {
    call_fail(call, AF_ERR_NOT_CONFIGURED, "the OpenCL backend was built without VkFFT");
    return NULL;
}

void backend_fft_destroy(int device, const FftShape *shape, void *plan) {}

void backend_fft(Call *call, const FftShape *shape, Buffer *in, Buffer *out, double factor) {
    fft_plan_borrow(call, shape);
}

#endif
