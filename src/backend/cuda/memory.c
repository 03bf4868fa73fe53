// CUDA's device and page-locked memory.
#include "backend/cuda/device.h"
#include "backend/interface/services.h"

enum { WIDEST_ACCESS = 16 };

PlacementRules backend_placement(bool pinned) { return (PlacementRules){.splits = true}; }

size_t backend_available_memory(Call *call, size_t reserved) {
    size_t available = 0, total;
    if (cuda_device(call, call->device)) CUDA(call, cuMemGetInfo, &available, &total);
    return available;
}

void *backend_allocate(Call *call, size_t bytes, MemoryKind kind, const char **refusal) {
    bool pinned = kind == MEMORY_PINNED;
    if (!cuda_device(call, call->device)) return NULL;
    union {
        void *block;
        CUdeviceptr address;
    } memory = {NULL};
    CUresult result = pinned ? cuMemHostAlloc(&memory.block, bytes, CU_MEMHOSTALLOC_PORTABLE)
                             : cuMemAlloc(&memory.address, bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) *refusal = "CUDA_ERROR_OUT_OF_MEMORY";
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

// A kernel that touched another device's memory would ruin the context. Any device can reach pinned
// and managed memory.
static void check_device_of(Call *call, CUdeviceptr address) {
    unsigned type = 0, managed = 0;
    int owner = call->device;
    cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address);
    cuPointerGetAttribute(&managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, address);
    cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address);
    CHECK(call, type != CU_MEMORYTYPE_DEVICE || managed || owner == call->device, AF_ERR_DEVICE,
          "data (%#llx) is on CUDA device %d, but the active device is %d", address, owner,
          call->device);
}

void backend_check_adopted(Call *call, void *block, size_t bytes) {
    CUdeviceptr address = cuda_address(block, 0), start = 0;
    size_t size = 0;
    if (!cuda_device(call, call->device)) return;
    CHECK(call, cuMemGetAddressRange(&start, &size, address) == CUDA_SUCCESS, AF_ERR_ARG,
          "data (%p) is not CUDA device memory", block);
    check_device_of(call, address);
    CHECK(call, address % WIDEST_ACCESS == 0, AF_ERR_ARG, "data (%p) is not aligned to %d bytes",
          block, WIDEST_ACCESS);
    size_t room = size - (size_t)(address - start);
    CHECK(call, bytes <= room, AF_ERR_SIZE, "the array needs %zu bytes, but data (%p) has %zu",
          bytes, block, room);
}

void backend_free_adopted(int device, void *block) { backend_free(device, block, 0, false); }

void backend_start_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    const CudaDevice *device = cuda_device(call, call->device);
    if (device) {
        CUDA(call, cuMemcpyHtoDAsync, cuda_address(block, offset), source, bytes, device->stream);
    }
}

void backend_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    backend_start_write(call, block, offset, source, bytes);
    if (call->error) return;
    // The driver has copied ordinary memory by now, but reads memory that it knows only later.
    CUmemorytype type;
    if (cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, cuda_address(source, 0)) ==
        CUDA_SUCCESS) {
        backend_synchronize(call, call->device);
    }
}

void backend_start_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    const CudaDevice *device = cuda_device(call, call->device);
    if (device) {
        CUDA(call, cuMemcpyDtoHAsync, destination, cuda_address(block, offset), bytes,
             device->stream);
    }
}

void backend_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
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
