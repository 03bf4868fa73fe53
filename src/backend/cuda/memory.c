// CUDA's device and page-locked memory.
#include "backend/cuda/device.h"

void *backend_allocate(Call *call, size_t bytes, bool pinned) {
    if (!cuda_device(call, call->device)) return NULL;
    union {
        void *block;
        CUdeviceptr address;
    } memory = {NULL};
    CUresult result = pinned ? cuMemHostAlloc(&memory.block, bytes, CU_MEMHOSTALLOC_PORTABLE)
                             : cuMemAlloc(&memory.address, bytes);
    bool allocated = result != CUDA_ERROR_OUT_OF_MEMORY &&
                     cuda_check(call, result, pinned ? "cuMemHostAlloc" : "cuMemAlloc");
    return allocated ? memory.block : NULL;
}

// Both kinds of free wait for the device, so queued work never sees its memory go.
void backend_free(int device, void *block, size_t bytes, bool pinned) {
    if (!cuda_enter_quietly(device)) return;
    if (pinned) cuMemFreeHost(block);
    else cuMemFree(cuda_address(block, 0));
}

void backend_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    const CudaDevice *device = cuda_device(call, call->device);
    if (!device ||
        !CUDA(call, cuMemcpyHtoDAsync, cuda_address(block, offset), source, bytes, device->stream))
        return;
    // The driver has copied ordinary memory by now, but reads memory that it knows only later.
    CUmemorytype type;
    if (cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, cuda_address(source, 0)) ==
        CUDA_SUCCESS) {
        CUDA(call, cuStreamSynchronize, device->stream);
    }
}

void backend_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    const CudaDevice *device = cuda_device(call, call->device);
    if (device && CUDA(call, cuMemcpyDtoHAsync, destination, cuda_address(block, offset), bytes,
                       device->stream)) {
        CUDA(call, cuStreamSynchronize, device->stream);
    }
}

void backend_copy(Call *call, void *to, size_t to_offset, void *from, size_t from_offset,
                  size_t bytes) {
    const CudaDevice *device = cuda_device(call, call->device);
    if (device)
        CUDA(call, cuMemcpyDtoDAsync, cuda_address(to, to_offset), cuda_address(from, from_offset),
             bytes, device->stream);
}
