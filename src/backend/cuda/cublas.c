// Each device's cuBLAS handle.
#include "backend/cuda/cublas.h"

#include "backend/common/diagnostics/profile.h"
#include "backend/cuda/vendor.h"
#include "base/lock.h"

static struct {
    VENDOR_POINTER(cublasCreate);
    VENDOR_POINTER(cublasSetStream);
    VENDOR_POINTER(cublasSetMathMode);
    VENDOR_POINTER(cublasGetStatusName);
} cublas;

// Held while a handle is in use, which only takes as long as queueing.
static Lock lock = LOCK_INITIALIZER;
static cublasHandle_t handles[MAX_DEVICES];
static bool has_mode[MAX_DEVICES];

// Without the flag, a product that is cut along its terms may add the parts in f16.
static cublasMath_t summing_in_f32(cublasMath_t mode) {
    return mode | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
}

// The second is what cublasCreate often gives on a full device.
bool cublas_should_retry(Call *call, cublasStatus_t status) {
    return (status == CUBLAS_STATUS_ALLOC_FAILED || status == CUBLAS_STATUS_NOT_INITIALIZED) &&
           cuda_relieve(call);
}

void cublas_check(Call *call, cublasStatus_t status, const char *what) {
    if (!status) return;
    vendor_fail(call, status == CUBLAS_STATUS_ALLOC_FAILED, what,
                cublas.cublasGetStatusName(status));
}

cublasHandle_t cublas_enter(Call *call) {
    const CudaDevice *device = cuda_device(call, call->device);
    if (!device) return NULL;
    lock_acquire(&lock);
    VENDOR_LOAD(call, "cublas", CUBLAS_VER_MAJOR, VENDOR_FUNCTION(cublas, cublasCreate),
                VENDOR_FUNCTION(cublas, cublasSetStream),
                VENDOR_FUNCTION(cublas, cublasSetMathMode),
                VENDOR_FUNCTION(cublas, cublasGetStatusName));
    cublasHandle_t handle = handles[call->device];
    if (!call->error && !handle) CUBLAS(call, cublas, cublasCreate, &handle);
    if (!call->error) {
        handles[call->device] = handle;
        CUBLAS(call, cublas, cublasSetStream, handle, device->stream);
    }
    if (!call->error && !has_mode[call->device]) {
        CUBLAS(call, cublas, cublasSetMathMode, handle, summing_in_f32(CUBLAS_DEFAULT_MATH));
        has_mode[call->device] = !call->error;
    }
    profile_work_begins(call);
    if (!call->error) return handle;
    lock_release(&lock);
    return NULL;
}

void cublas_leave(Call *call) {
    lock_release(&lock);
    CudaDevice *device = cuda_device(call, call->device);
    if (device) cuda_queued(call, device);
}

void cublas_set_math_mode(Call *call, cublasMath_t mode) {
    cublasHandle_t handle = cublas_enter(call);
    if (!handle) return;
    cublasStatus_t status = cublas.cublasSetMathMode(handle, summing_in_f32(mode));
    CHECK(call, status != CUBLAS_STATUS_INVALID_VALUE, AF_ERR_ARG,
          "mode is %d, which is not a cublasMath_t", mode);
    cublas_check(call, status, "cublasSetMathMode");
    cublas_leave(call);
}
