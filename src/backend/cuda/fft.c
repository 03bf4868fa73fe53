// Fourier transforms with cuFFT.
#include <cufft.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/common/runtime/fft_plans.h"
#include "backend/cuda/device.h"
#include "backend/cuda/kernels/hermitian_edges.kernel.h"
#include "backend/cuda/launch.h"
#include "backend/cuda/vendor.h"
#include "base/lock.h"

const FftAbilities backend_fft_abilities = {.real = true, .scaling = false};

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(cufftCreate) X(cufftDestroy) X(cufftSetAutoAllocation) X(cufftMakePlanMany64)                \
    X(cufftSetStream) X(cufftSetWorkArea)                                                          \
    X(cufftExecC2C) X(cufftExecR2C) X(cufftExecC2R) X(cufftExecZ2Z) X(cufftExecD2Z) X(cufftExecZ2D)
// clang-format on
#define MEMBER(function) VENDOR_POINTER(function);
#define ENTRY(function) VENDOR_FUNCTION(cufft, function),

static struct { FUNCTIONS(MEMBER) } cufft;
static Lock loading = LOCK_INITIALIZER;

typedef struct {
    cufftHandle handle;
    size_t workspace_bytes;
} Plan;

// The second is what planning often gives on a full device.
static bool should_retry(const Call *call, cufftResult result) {
    return (result == CUFFT_ALLOC_FAILED || result == CUFFT_INTERNAL_ERROR) && cuda_relieve(call);
}

static const char *result_name(cufftResult result) {
#define CASE(name)                                                                                 \
    case CUFFT_##name: return "CUFFT_" #name;
    // clang-format off
    switch (result) {
    CASE(INVALID_PLAN) CASE(ALLOC_FAILED) CASE(INVALID_VALUE) CASE(INTERNAL_ERROR) CASE(EXEC_FAILED)
    CASE(SETUP_FAILED) CASE(INVALID_SIZE) CASE(INVALID_DEVICE) CASE(NO_WORKSPACE)
    CASE(NOT_IMPLEMENTED) CASE(NOT_SUPPORTED)
    default: return "an error";
    }
    // clang-format on
}

static bool check(Call *call, cufftResult result, const FftShape *shape, const char *what) {
    if (!result) return true;
    const dim_t *n = shape->lengths;
    char action[2 * sizeof(Phrase)], status[64];
    snprintf(action, sizeof action, "cuFFT's %s a transform of %s", what,
             shape_phrase(shape_of(n[0], n[1], n[2], 1)).text);
    snprintf(status, sizeof status, "%s (%d)", result_name(result), (int)result);
    vendor_fail(call, result == CUFFT_ALLOC_FAILED, action, status);
    return false;
}

static cufftType transform_type(const FftShape *shape) {
    bool single = shape->type == c32;
    switch (shape->kind) {
    case FFT_REAL_FORWARD: return single ? CUFFT_R2C : CUFFT_D2Z;
    case FFT_REAL_INVERSE: return single ? CUFFT_C2R : CUFFT_Z2D;
    default: return single ? CUFFT_C2C : CUFFT_Z2Z;
    }
}

static cufftResult initialise(Plan *plan, const FftShape *shape) {
    long long lengths[3]; // the slowest dimension first
    for (int d = 0; d < shape->rank; d++) lengths[d] = shape->lengths[shape->rank - 1 - d];
    cufftResult result = cufft.cufftCreate(&plan->handle);
    if (result) return result;
    result = cufft.cufftSetAutoAllocation(plan->handle, 0);
    if (!result) {
        result =
            cufft.cufftMakePlanMany64(plan->handle, shape->rank, lengths, NULL, 1, 0, NULL, 1, 0,
                                      transform_type(shape), shape->batch, &plan->workspace_bytes);
    }
    if (result) cufft.cufftDestroy(plan->handle);
    return result;
}

void *backend_fft_plan(Call *call, const FftShape *shape) {
    lock_acquire(&loading);
    VENDOR_LOAD(call, "cufft", CUFFT_VER_MAJOR, FUNCTIONS(ENTRY));
    lock_release(&loading);
    Plan *plan = call->error ? NULL : call_allocated(call, malloc(sizeof *plan));
    if (!plan) return NULL;
    cufftResult result = initialise(plan, shape);
    if (should_retry(call, result)) result = initialise(plan, shape);
    if (check(call, result, shape, "plan for")) return plan;
    free(plan);
    return NULL;
}

void backend_fft_destroy(int device, const FftShape *shape, void *plan) {
    if (cuda_begin_freeing(device, true)) {
        cufft.cufftDestroy(((Plan *)plan)->handle);
        cuda_end_freeing();
    }
    free(plan);
}

static cufftResult execute(cufftHandle handle, const FftShape *shape, void *in, void *out) {
    int direction = shape->kind == FFT_FORWARD ? CUFFT_FORWARD : CUFFT_INVERSE;
    switch (transform_type(shape)) {
    case CUFFT_C2C: return cufft.cufftExecC2C(handle, in, out, direction);
    case CUFFT_Z2Z: return cufft.cufftExecZ2Z(handle, in, out, direction);
    case CUFFT_R2C: return cufft.cufftExecR2C(handle, in, out);
    case CUFFT_D2Z: return cufft.cufftExecD2Z(handle, in, out);
    case CUFFT_C2R: return cufft.cufftExecC2R(handle, in, out);
    default: return cufft.cufftExecZ2D(handle, in, out);
    }
}

// cuFFT's result is undefined unless the spectrum is exactly that of a real array.
static void make_hermitian(Call *call, const FftShape *shape, Buffer *half) {
    const dim_t *n = shape->lengths;
    HermitianEdgesParameters parameters = {{n[0] / 2 + 1, n[1], n[2]}};
    CUDA_LAUNCH(call, hermitian_edges, shape->type,
                shape_of(2 - n[0] % 2, n[1], n[2], shape->batch), parameters, {half});
}

void backend_fft(Call *call, const FftShape *shape, Buffer *in, Buffer *out, double factor) {
    CudaDevice *device = cuda_device(call, call->device);
    const Plan *plan = fft_plan_borrow(call, shape);
    if (!plan) return;
    const Buffer *workspace =
        plan->workspace_bytes ? buffer_workspace(call, plan->workspace_bytes) : NULL;
    if (shape->kind == FFT_REAL_INVERSE) make_hermitian(call, shape, in);
    // Allocating may have run the user's hook, and that may have changed the context.
    if (call->error || !cuda_device(call, call->device)) return;
    profile_work_begins(call);
    cufftResult result = cufft.cufftSetStream(plan->handle, device->stream);
    if (!result && workspace) result = cufft.cufftSetWorkArea(plan->handle, workspace->memory);
    if (!result) result = execute(plan->handle, shape, in->memory, out->memory);
    check(call, result, shape, "run of");
    cuda_queued(call, device);
}
