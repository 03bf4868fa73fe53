// Finding CUDA's devices, and making their contexts current.
#include "backend/cuda/device.h"

#include <nvrtc.h>
#include <stdio.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/common/runtime/session.h"
#include "backend/host/pool.h"
#include "backend/interface/services.h"
#include "base/environment.h"
#include "base/lock.h"

const af_backend backend_id = AF_BACKEND_CUDA;

static CudaDevice devices[MAX_DEVICES];
static int device_count;
static bool forked, synchronous;
static Lock opening = LOCK_INITIALIZER;

static const char *result_name(CUresult result) {
    const char *name = NULL;
    if (result == CUDA_ERROR_STUB_LIBRARY) return "CUDA_ERROR_STUB_LIBRARY";
    return cuGetErrorName(result, &name) == CUDA_SUCCESS && name ? name : "an unknown error";
}

static bool is_sticky(CUresult result) {
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ASSERT || result == CUDA_ERROR_ECC_UNCORRECTABLE ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

bool cuda_check(Call *call, CUresult result, const char *what) {
    if (is_sticky(result)) atomic_store(&devices[call->device].fault, result);
    return REQUIRE(call, result == CUDA_SUCCESS,
                   result == CUDA_ERROR_OUT_OF_MEMORY ? AF_ERR_NO_MEM : AF_ERR_RUNTIME,
                   "%s failed on CUDA device %d with %s (%d)", what, call->device,
                   result_name(result), result);
}

static void describe(Call *call, CudaDevice *device, int ordinal, int driver_version) {
    DeviceFacts *facts = &device->facts;
    int major = 0, minor = 0, compiler_major = 0, compiler_minor = 0;
    if (!CUDA(call, cuDeviceGet, &device->id, ordinal)) return;
    CUDA(call, cuDeviceGetName, facts->name, sizeof facts->name, device->id);
    CUDA(call, cuDeviceTotalMem, &facts->memory, device->id);
    CUDA(call, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
         device->id);
    CUDA(call, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
         device->id);
    CUDA(call, cuDeviceGetAttribute, &device->driver.units,
         CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device->id);
    nvrtcVersion(&compiler_major, &compiler_minor);
    device->architecture = 10 * major + minor;
    device->driver.group_size = 256;
    device->driver.argument_bytes = MOST_ARGUMENT_BYTES;
    device->driver.always_wide = environment_flag("AF_WIDE_POSITIONS");
    facts->serial = ordinal;
    facts->has_double = facts->accelerated = true;
    snprintf(facts->platform, sizeof facts->platform, "CUDA");
    snprintf(facts->compute, sizeof facts->compute, "%d.%d", major, minor);
    snprintf(facts->toolkit, sizeof facts->toolkit, "CUDA %d.%d, driver for %d.%d", compiler_major,
             compiler_minor, driver_version / 1000, driver_version % 1000 / 10);
    snprintf(device->driver.identity, sizeof device->driver.identity, "sm_%d|NVRTC %d.%d",
             device->architecture, compiler_major, compiler_minor);
}

static void note_fork(void) { forked = true; }

bool backend_start(Call *call) {
    if (!pool_configure(call)) return false;
    int version = 0, count = 0;
    CUresult result = cuInit(0);
    const char *cause = result == CUDA_ERROR_STUB_LIBRARY
                            ? "no CUDA driver is installed, only the toolkit's stub"
                        : result == CUDA_ERROR_NO_DEVICE ? "there is no CUDA device"
                                                         : "the CUDA driver does not start";
    if (!REQUIRE(call, result == CUDA_SUCCESS, AF_ERR_DRIVER, "%s (%s)", cause,
                 result_name(result)) ||
        !CUDA(call, cuDriverGetVersion, &version) || !CUDA(call, cuDeviceGetCount, &count)) {
        return false;
    }
    CHECK(call, version / 1000 >= CUDA_VERSION / 1000, AF_ERR_DRIVER,
          "the driver supports CUDA %d.%d, but libaf was built for CUDA %d; update the driver",
          version / 1000, version % 1000 / 10, CUDA_VERSION / 1000);
    CHECK(call, count > 0, AF_ERR_DRIVER, "there is no CUDA device");
    count = MINIMUM(count, MAX_DEVICES);
    for (int i = 0; i < count && !call->error; i++) describe(call, &devices[i], i, version);
    if (call->error) return false;
    device_count = count;
    synchronous = environment_flag("AF_SYNCHRONOUS_CALLS");
    pthread_atfork(NULL, NULL, note_fork);
    return true;
}

int backend_device_count(void) { return device_count; }

const DeviceFacts *backend_device(int device) { return &devices[device].facts; }

const DriverFacts *driver_facts(int device) { return &devices[device].driver; }

const CudaDevice *cuda_device_at(int device) { return &devices[device]; }

// The primary context is the one that the CUDA runtime uses too, so pointers can be shared with it.
// The stream keeps in order with the legacy default one, on which DLPack's imports rely.
static void open_stream(Call *call, CudaDevice *device) {
    if (!CUDA(call, cuDevicePrimaryCtxRetain, &device->context, device->id)) return;
    if (CUDA(call, cuCtxPushCurrent, device->context)) {
        CUDA(call, cuStreamCreate, &device->stream, CU_STREAM_DEFAULT);
        cuCtxPopCurrent(NULL);
    }
    if (call->error) cuDevicePrimaryCtxRelease(device->id);
    else atomic_store(&device->opened, true);
}

CudaDevice *cuda_open(Call *call, int device) {
    CudaDevice *self = &devices[device];
    CUresult fault = atomic_load(&self->fault);
    CHECK(call, !forked, AF_ERR_RUNTIME,
          "CUDA cannot be used in a process forked after it started (CUDA_ERROR_NOT_INITIALIZED); "
          "spawn the process, or use the CPU backend");
    CHECK(call, !fault, AF_ERR_RUNTIME,
          "CUDA device %d is unusable until the process restarts, after %s (%d)", device,
          result_name(fault), fault);
    if (!call->error && !atomic_load(&self->opened)) {
        lock_acquire(&opening);
        if (!atomic_load(&self->opened)) open_stream(call, self);
        lock_release(&opening);
    }
    return call->error ? NULL : self;
}

static void restore_context(void *context) { cuCtxSetCurrent(context); }

// The CUDA runtime, and so PyTorch, takes its device from the current context. A thread gets its
// own back; one that had none keeps that of its active device.
CudaDevice *cuda_device(Call *call, int device) {
    CudaDevice *self = cuda_open(call, device);
    CUcontext before = NULL;
    if (!self || !CUDA(call, cuCtxGetCurrent, &before)) return NULL;
    if (before == self->context) return self;
    if (!CUDA(call, cuCtxSetCurrent, self->context)) return NULL;
    if (before || device != thread_session.device) call_own(call, before, restore_context);
    return call->error ? NULL : self;
}

// A free may wait for the work that uses its object, but is not promised to.
bool cuda_begin_freeing(int device, bool in_use) {
    if (forked || cuCtxPushCurrent(devices[device].context) != CUDA_SUCCESS) return false;
    if (in_use) cuStreamSynchronize(devices[device].stream);
    return true;
}

void cuda_end_freeing(void) { cuCtxPopCurrent(NULL); }

bool cuda_relieve(const Call *call) {
    return memory_relieve(call->device) &&
           cuCtxSetCurrent(devices[call->device].context) == CUDA_SUCCESS;
}

// This stands in for cudaSetDevice. A device that is past use can still be chosen, to ask about it
// or to release what it holds.
void backend_select(Call *call) {
    const CudaDevice *self = &devices[call->device];
    if (!forked && !atomic_load(&self->fault) && cuda_open(call, call->device))
        CUDA(call, cuCtxSetCurrent, self->context);
}

void backend_synchronize(Call *call, int device) {
    PROFILE_BYTES(WAIT_DEVICE, 0);
    call->device = device;
    const CudaDevice *self = cuda_device(call, device);
    if (self) CUDA(call, cuStreamSynchronize, self->stream);
}

void cuda_queued(Call *call, CudaDevice *device) {
    profile_work_ends();
    if (synchronous && !call->error) CUDA(call, cuStreamSynchronize, device->stream);
}
