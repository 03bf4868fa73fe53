// The CUDA backend's devices, and its handling of errors.
#pragma once

#include <cuda.h>

#include "backend/gpu/driver.h"

typedef struct {
    DeviceFacts facts;
    DriverFacts driver;
    CUdevice id;
    int architecture;   // the compute capability, as 90 for 9.0
    atomic_bool opened; // the context and stream are made at first use
    CUcontext context;
    CUstream stream;
    _Atomic(CUresult) fault; // an error that has ruined the context for good
} CudaDevice;

// The device, with its context current on this thread until the call ends or unwinds past this
// point; null on failure.
CudaDevice *cuda_device(Call *call, int device);

// The same, but the current context stays.
CudaDevice *cuda_open(Call *call, int device);

// The device as it is, open or not.
const CudaDevice *cuda_device_at(int device);

// These go round a free, which has no one to tell of a failure; if the first gives false, there is
// nothing to do. It makes the context current, and waits if queued work may have the object
// `in_use`.
bool cuda_begin_freeing(int device, bool in_use);
void cuda_end_freeing(void);

// memory_relieve, after which call->device's context is current, whatever the user's hook did.
bool cuda_relieve(const Call *call);

// Fails the call unless the result is CUDA_SUCCESS. `what` names the function that gave it.
bool cuda_check(Call *call, CUresult result, const char *what);
#define CUDA(call, function, ...) cuda_check(call, function(__VA_ARGS__), #function)

// To be called after queueing work.
void cuda_queued(Call *call, CudaDevice *device);

static inline CUdeviceptr cuda_address(const void *block, size_t offset) {
    return (CUdeviceptr)block + offset;
}
