// Copying to, from, within and between CUDA's devices.
#include <string.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/cuda/device.h"
#include "backend/interface/services.h"
#include "base/lock.h"

enum { STAGING_BYTES = 1 << 20, LARGEST_STAGED = 64 << 10, STAGING_STEP = 64 };

// Page-locked memory that small uploads go through, so that only one in many waits for the device.
typedef struct {
    Lock lock;
    void *memory;
    size_t used;
} Staging;

static Staging stagings[MAX_DEVICES];

void backend_start_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    PROFILE_BYTES(TRANSFER_UP, bytes);
    const CudaDevice *device = cuda_device(call, call->device);
    if (device) {
        CUDA(call, cuMemcpyHtoDAsync, cuda_address(block, offset), source, bytes, device->stream);
    }
}

// Gives false if there is no page-locked memory to be had.
static bool write_staged(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    Staging *staging = &stagings[call->device];
    lock_acquire(&staging->lock);
    if (!staging->memory && cuMemHostAlloc(&staging->memory, STAGING_BYTES, 0) != CUDA_SUCCESS)
        staging->memory = NULL;
    if (staging->used + bytes > STAGING_BYTES) {
        backend_synchronize(call, call->device);
        if (!call->error) staging->used = 0;
    }
    bool staged = staging->memory && !call->error;
    if (staged) {
        void *place = memcpy((char *)staging->memory + staging->used, source, bytes);
        staging->used += ROUND_UP(bytes, STAGING_STEP);
        backend_start_write(call, block, offset, place, bytes);
    }
    lock_release(&staging->lock);
    return staged;
}

// Memory that the driver knows may be a device's, or have queued work that writes to it.
static bool is_ordinary(const void *host) {
    CUmemorytype type;
    return cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, cuda_address(host, 0)) !=
           CUDA_SUCCESS;
}

// The driver may read even ordinary memory as late as the copy's turn in the stream.
void backend_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    PROFILE_BYTES(TRANSFER_UP, bytes);
    if (!cuda_device(call, call->device)) return;
    bool stages = bytes <= LARGEST_STAGED && is_ordinary(source);
    if (stages && write_staged(call, block, offset, source, bytes)) return;
    backend_start_write(call, block, offset, source, bytes);
    if (!call->error) backend_synchronize(call, call->device);
}

void backend_start_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    PROFILE_BYTES(TRANSFER_DOWN, bytes);
    const CudaDevice *device = cuda_device(call, call->device);
    if (device) {
        CUDA(call, cuMemcpyDtoHAsync, destination, cuda_address(block, offset), bytes,
             device->stream);
    }
}

void backend_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    PROFILE_BLOCKING(call, TRANSFER_DOWN, bytes);
    backend_start_read(call, destination, block, offset, bytes);
    if (!call->error) backend_synchronize(call, call->device);
}

void backend_copy(Call *call, void *to, size_t to_offset, void *from, size_t from_offset,
                  size_t bytes) {
    const CudaDevice *device = cuda_device(call, call->device);
    if (device)
        CUDA(call, cuMemcpyDtoDAsync, cuda_address(to, to_offset), cuda_address(from, from_offset),
             bytes, device->stream);
}

// Has one device's later work wait for another's earlier work. The first becomes the call's.
static void follow(Call *call, int follower, int leader) {
    call->device = leader;
    void *marker = backend_mark(call);
    call->device = follower;
    backend_marker_await(call, leader, marker);
    if (marker) backend_marker_free(leader, marker);
}

// Where the current device is denied access to the other, the driver copies by way of the host.
static void ask_for_access(int device, int other) {
    static atomic_bool asked[MAX_DEVICES][MAX_DEVICES];
    if (!atomic_exchange(&asked[device][other], true))
        cuCtxEnablePeerAccess(cuda_device_at(other)->context, 0);
}

void backend_copy_from(Call *call, void *to, int device, void *from, size_t offset, size_t bytes) {
    int own = call->device;
    follow(call, own, device);
    CudaDevice *self = cuda_device(call, own);
    if (!self) return;
    ask_for_access(own, device);
    CUDA(call, cuMemcpyPeerAsync, cuda_address(to, 0), self->context, cuda_address(from, offset),
         cuda_device_at(device)->context, bytes, self->stream);
    cuda_queued(call, self);
    // The other device may free or reuse its block at once.
    follow(call, device, own);
    call->device = own;
    if (call->error) cuStreamSynchronize(self->stream);
}
