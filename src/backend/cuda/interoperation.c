// Sharing devices and streams with the user, and marking points in them.
#include "backend/cuda/cublas.h"

#include <af/cuda.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/services.h"
#include "backend/interface/stamps.h"

static long long ask(Call *call, const CudaDevice *device, CUdevice_attribute attribute) {
    int value = 0;
    CUDA(call, cuDeviceGetAttribute, &value, attribute, device->id);
    return value;
}

long long backend_attribute(Call *call, afx_attribute attribute) {
    const CudaDevice *device = cuda_device_at(call->device);
    switch (attribute) {
    case AFX_DEVICE_VERSION_MAJOR: return device->architecture / 10;
    case AFX_DEVICE_VERSION_MINOR: return device->architecture % 10;
    case AFX_DEVICE_UNITS: return device->driver.units;
    case AFX_DEVICE_MAX_ALLOCATION: return (long long)device->facts.memory;
    case AFX_DEVICE_MAX_GROUP_SIZE:
        return ask(call, device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    case AFX_DEVICE_SHARED_BYTES:
        return ask(call, device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    default: return ask(call, device, CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0;
    }
}

// Markers

void *backend_mark(Call *call) {
    const CudaDevice *device = cuda_device(call, call->device);
    CUevent event = NULL;
    if (!device || !CUDA(call, cuEventCreate, &event, CU_EVENT_DISABLE_TIMING)) return NULL;
    CUDA(call, cuEventRecord, event, device->stream);
    return event;
}

void backend_marker_free(int device, void *marker) {
    if (!cuda_begin_freeing(device, false)) return;
    cuEventDestroy(marker);
    cuda_end_freeing();
}

void backend_marker_block(Call *call, void *marker) {
    PROFILE_BYTES(WAIT_DEVICE, 0);
    if (cuda_device(call, call->device)) CUDA(call, cuEventSynchronize, marker);
}

void *backend_stamp(int device) {
    const CudaDevice *self = cuda_device_at(device);
    CUevent event = NULL;
    if (cuCtxPushCurrent(self->context) != CUDA_SUCCESS) return NULL;
    if (cuEventCreate(&event, CU_EVENT_DEFAULT) != CUDA_SUCCESS) event = NULL;
    if (event && cuEventRecord(event, self->stream) != CUDA_SUCCESS) {
        cuEventDestroy(event);
        event = NULL;
    }
    cuCtxPopCurrent(NULL);
    return event;
}

StampState backend_stamps_apart(int device, void *earlier, void *later, bool waits,
                                int64_t *nanoseconds) {
    float milliseconds = 0;
    if (cuCtxPushCurrent(cuda_device_at(device)->context) != CUDA_SUCCESS) return STAMP_LOST;
    CUresult result = waits ? cuEventSynchronize(later) : cuEventQuery(later);
    if (result == CUDA_SUCCESS) result = cuEventElapsedTime(&milliseconds, earlier, later);
    cuCtxPopCurrent(NULL);
    *nanoseconds = (int64_t)(milliseconds * 1e6);
    if (result == CUDA_ERROR_NOT_READY && !waits) return STAMP_AHEAD;
    return result == CUDA_SUCCESS ? STAMP_PASSED : STAMP_LOST;
}

void backend_marker_await(Call *call, int device, void *marker) {
    const CudaDevice *self = cuda_device(call, call->device);
    if (self) CUDA(call, cuStreamWaitEvent, self->stream, marker, 0);
}

// The afcu_ functions. Devices have the numbers that CUDA gives them.

af_err afcu_get_stream(cudaStream_t *stream, int id) {
    Call call = call_begin(__func__);
    CHECK(&call, stream, AF_ERR_ARG, "stream is null");
    if (check_device(&call, id, "id")) {
        const CudaDevice *device = cuda_device(&call, call.device = id);
        if (device) *stream = device->stream;
    }
    return call_end(&call);
}

af_err afcu_get_native_id(int *nativeid, int id) {
    Call call = call_begin(__func__);
    CHECK(&call, nativeid, AF_ERR_ARG, "nativeid is null");
    if (check_device(&call, id, "id")) *nativeid = id;
    return call_end(&call);
}

af_err afcu_set_native_id(int nativeid) {
    Call call = call_begin(__func__);
    if (check_device(&call, nativeid, "nativeid") && cuda_open(&call, call.device = nativeid))
        backend_select(&call);
    if (!call.error) thread_session.device = nativeid;
    return call_end(&call);
}

af_err afcu_cublasSetMathMode(cublasMath_t mode) {
    Call call = call_begin(__func__);
    if (!call.error) cublas_set_math_mode(&call, mode);
    return call_end(&call);
}
