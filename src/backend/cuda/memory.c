// Allocating and adopting CUDA's device and page-locked memory.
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

void backend_free(int device, void *block, size_t bytes, bool pinned) {
    if (!cuda_begin_freeing(device, true)) return;
    if (pinned) cuMemFreeHost(block);
    else cuMemFree(cuda_address(block, 0));
    cuda_end_freeing();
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

// The bytes of memory from an address on, counted at least as far as `wanted`. A range of addresses
// may be mapped a chunk at a time, as PyTorch's expandable segments are, and only in part.
static size_t room_at(CUdeviceptr address, size_t wanted) {
    CUdeviceptr range = 0, start = 0, end = address;
    size_t range_bytes = 0, bytes = 0;
    cuPointerGetAttribute(&range, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, address);
    cuPointerGetAttribute(&range_bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, address);
    while (cuMemGetAddressRange(&start, &bytes, end) == CUDA_SUCCESS && start + bytes > end) {
        end = start + bytes;
        if (end - address >= wanted || end >= range + range_bytes) break;
    }
    return (size_t)(end - address);
}

void backend_check_adopted(Call *call, void *block, size_t bytes) {
    CUdeviceptr address = cuda_address(block, 0);
    if (!cuda_device(call, call->device)) return;
    size_t room = room_at(address, bytes);
    CHECK(call, room, AF_ERR_ARG, "data (%p) is not CUDA device memory", block);
    check_device_of(call, address);
    CHECK(call, address % WIDEST_ACCESS == 0, AF_ERR_ARG, "data (%p) is not aligned to %d bytes",
          block, WIDEST_ACCESS);
    CHECK(call, bytes <= room, AF_ERR_SIZE, "the array needs %zu bytes, but data (%p) has %zu",
          bytes, block, room);
}

void backend_free_adopted(int device, void *block) { backend_free(device, block, 0, false); }
