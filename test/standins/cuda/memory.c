// Device memory, which starts poisoned, ends at a guard page, and is accessible only while its own
// device works; pinned memory; and copies.
#include <sys/mman.h>
#include <unistd.h>

#include "cuda/driver.h"

enum { ALIGNMENT = 256 };

typedef struct Block {
    struct Block *next;
    Device *device;
    bool pinned;
    char *start, *pages;
    size_t bytes, page_bytes; // a guard page follows the pages
    size_t chunk, reserved;   // of standin_allocate_in_chunks, and otherwise both `bytes`
} Block;

static Block *blocks;

static size_t round_up(size_t bytes, size_t step) { return (bytes + step - 1) / step * step; }
static size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static Block *block_around(const void *address, size_t bytes) {
    for (Block *block = blocks; block; block = block->next) {
        size_t offset = (size_t)address - (size_t)block->start;
        if (offset < block->bytes && bytes <= block->bytes - offset) return block;
    }
    return NULL;
}

// The device that holds these bytes, or null.
static Device *holder(const void *address, size_t bytes) {
    const Block *block = block_around(address, bytes);
    return block && !block->pinned ? block->device : NULL;
}

static CUresult check_device_memory(const void *address, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    DEMAND(holder(address, bytes) == current, INVALID_VALUE);
    return CUDA_SUCCESS;
}

bool standin_is_device_memory(const void *address, size_t bytes) {
    return check_device_memory(address, bytes) == CUDA_SUCCESS;
}

size_t standin_allocated(int device) { return devices[device].allocated; }

void memory_expose(const Device *device, bool exposed) {
    for (const Block *block = blocks; block; block = block->next) {
        if (block->device == device && !block->pinned)
            mprotect(block->pages, block->page_bytes, exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
    }
}

static CUresult allocate(void **address, size_t bytes, bool pinned) {
    DEMAND(bytes, INVALID_VALUE);
    DEMAND(bytes <= device_capacity() - (pinned ? 0 : current->allocated), OUT_OF_MEMORY);
    size_t page_bytes = round_up(bytes, page_size());
    char *pages = mmap(NULL, page_bytes + page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    DEMAND(pages != MAP_FAILED, OUT_OF_MEMORY);
    if (pinned || !standin_skip()) {
        mprotect(pages, page_bytes, PROT_READ | PROT_WRITE);
        madvise(pages, page_bytes, MADV_HUGEPAGE);
        memset(pages, POISON, page_bytes);
    }
    if (!pinned) mprotect(pages, page_bytes, PROT_NONE);
    if (!pinned) current->allocated += bytes;
    *address = pinned ? pages : pages + page_bytes - round_up(bytes, ALIGNMENT);
    Block *block = malloc(sizeof *block);
    *block = (Block){blocks, current, pinned, *address, pages, bytes, page_bytes, bytes, bytes};
    blocks = block;
    return CUDA_SUCCESS;
}

// Stricter than NVIDIA's driver, which frees device memory from any context, and which may wait
// for the work that is queued.
static CUresult release(const void *address, bool pinned) {
    Block **link = &blocks;
    while (*link && (*link)->start != address) link = &(*link)->next;
    Block *block = *link;
    DEMAND(block && block->pinned == pinned, INVALID_VALUE);
    DEMAND(pinned || block->device == current, INVALID_CONTEXT);
    if (!pinned) current->allocated -= block->bytes;
    munmap(block->pages, block->page_bytes + page_size());
    *link = block->next;
    free(block);
    return current->fault;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    void *start = NULL;
    CUresult result = allocate(&start, bytes, false);
    if (!result) *address = (CUdeviceptr)start;
    return result;
}

CUresult standin_allocate_in_chunks(CUdeviceptr *address, size_t chunk, int count) {
    ENTER(NEEDS_CONTEXT);
    CUresult result = cuMemAlloc(address, chunk * (size_t)count);
    if (!result) blocks->chunk = chunk, blocks->reserved *= 2;
    return result;
}

CUresult cuMemFree(CUdeviceptr address) {
    ENTER(NEEDS_CONTEXT);
    return release((void *)address, false);
}

CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    return allocate(address, bytes, true);
}

CUresult cuMemFreeHost(void *address) {
    ENTER(NEEDS_CONTEXT);
    return release(address, true);
}

CUresult cuMemGetInfo(size_t *available, size_t *total) {
    ENTER(NEEDS_CONTEXT);
    *total = device_capacity();
    *available = *total - current->allocated;
    return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) {
    ENTER(NEEDS_CONTEXT);
    const Block *block = block_around((void *)address, 1);
    DEMAND(block, NOT_FOUND);
    if (start) *start = address - (address - (CUdeviceptr)block->start) % block->chunk;
    if (bytes) *bytes = block->chunk;
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
    ENTER(NEEDS_INIT);
    const Block *block = block_around((void *)address, 1);
    DEMAND(block, INVALID_VALUE);
#define CASE(name, type, answer)                                                                   \
    case CU_POINTER_ATTRIBUTE_##name: *(type *)value = (answer); return CUDA_SUCCESS
    switch (attribute) {
        CASE(MEMORY_TYPE, unsigned, block->pinned ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
        CASE(CONTEXT, CUcontext, block->device);
        CASE(DEVICE_ORDINAL, int, block->device->ordinal);
        CASE(IS_MANAGED, unsigned, 0);
        CASE(RANGE_START_ADDR, void *, block->start);
        CASE(RANGE_SIZE, size_t, block->reserved);
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

typedef struct {
    void *to;
    const void *from;
    size_t bytes;
    Device *peer; // another device that holds one side
} Copy;

static void run_copy(void *arguments) {
    const Copy *copy = arguments;
    if (copy->peer) memory_expose(copy->peer, true);
    memcpy(copy->to, copy->from, copy->bytes);
    if (copy->peer) memory_expose(copy->peer, false);
}

static long long answer;

void standin_answer(long long value) { answer = value; }

static void skip_copy_to_host(void *to, size_t bytes) {
    if (bytes == 4 || bytes == 8) memcpy(to, &answer, bytes);
    else memset(to, 0, bytes);
}

// Everything is read and written later. NVIDIA promises no more, even for ordinary host memory.
static CUresult queue_copy(void *to, bool to_device, const void *from, bool from_device,
                           size_t bytes, CUstream stream) {
    if (!bytes) return CUDA_SUCCESS;
    Device *writer = holder(to, to_device ? bytes : 1);
    Device *reader = holder(from, from_device ? bytes : 1);
    DEMAND(to && from && !writer == !to_device && !reader == !from_device, INVALID_VALUE);
    DEMAND(writer == current || reader == current, INVALID_CONTEXT);
    DEMAND((size_t)to - (size_t)from >= bytes && (size_t)from - (size_t)to >= bytes, INVALID_VALUE);
    log_copy(bytes, to_device, from_device);
    if (standin_skip() && !to_device) skip_copy_to_host(to, bytes);
    Copy *copy = queue_add(stream, run_copy, sizeof *copy);
    DEMAND(copy, INVALID_HANDLE);
    Device *other = writer == current ? reader : writer;
    *copy = (Copy){to, from, bytes, other == current ? NULL : other};
    return CUDA_SUCCESS;
}

static CUresult finished(CUresult queued) {
    log_wait();
    return queued ? queued : queue_run(current);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    return queue_copy((void *)to, true, from, false, bytes, stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    return queue_copy(to, false, (void *)from, true, bytes, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    return queue_copy((void *)to, true, (void *)from, true, bytes, stream);
}

// Without access to the peer, the driver goes by way of the host.
CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext writer, CUdeviceptr from, CUcontext reader,
                           size_t bytes, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    DEMAND(holder((void *)to, bytes) == writer && holder((void *)from, bytes) == reader,
           INVALID_VALUE);
    if (!writer->reaches_peer && !reader->reaches_peer) log_copy(bytes, false, true);
    return queue_copy((void *)to, true, (void *)from, true, bytes, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    return finished(queue_copy((void *)to, true, from, false, bytes, NULL));
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    return finished(queue_copy(to, false, (void *)from, true, bytes, NULL));
}
