// OpenCL's buffers.
#include "backend/common/diagnostics/profile.h"
#include "backend/interface/services.h"
#include "backend/opencl/opencl.h"
#include "base/pointer_map.h"

// From each pinned block to the buffer that is mapped there.
static Lock lock = LOCK_INITIALIZER;
static PointerMap mappings;

// Users are given whole cl_mem objects, since they could make no sub-buffer of a sub-buffer.
PlacementRules backend_placement(bool pinned) { return (PlacementRules){.splits = pinned}; }

size_t backend_available_memory(Call *call, size_t reserved) {
    size_t total = backend_device(call->device)->memory;
    return total - MINIMUM(total, reserved);
}

// Gives whether it succeeded. A lack of memory leaves the call good.
static bool check_allocation(Call *call, cl_int status, const char *what, const char **refusal) {
    bool too_much = status == CL_INVALID_BUFFER_SIZE ||
                    status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
                    status == CL_OUT_OF_HOST_MEMORY || status == CL_MAP_FAILURE;
    if (too_much) *refusal = opencl_status_name(status);
    return !too_much && opencl_check(call, status, what);
}

static void unmap(cl_command_queue queue, cl_mem buffer, void *host) {
    clEnqueueUnmapMemObject(queue, buffer, host, 0, NULL, NULL);
    clFinish(queue);
}

// Releases the buffer on failure.
static void *map(Call *call, cl_command_queue queue, cl_mem buffer, size_t bytes,
                 const char **refusal) {
    cl_int status;
    void *host = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                    NULL, NULL, &status);
    if (check_allocation(call, status, "clEnqueueMapBuffer", refusal)) {
        lock_acquire(&lock);
        bool recorded = pointer_map_put(&mappings, host, buffer);
        lock_release(&lock);
        if (recorded) return host;
        unmap(queue, buffer, host);
    }
    clReleaseMemObject(buffer);
    return NULL;
}

void *backend_allocate(Call *call, size_t bytes, MemoryKind kind, const char **refusal) {
    static const cl_mem_flags flags[] = {[MEMORY_READ_WRITE] = CL_MEM_READ_WRITE,
                                         [MEMORY_READ_ONLY] = CL_MEM_READ_ONLY,
                                         [MEMORY_WRITE_ONLY] = CL_MEM_WRITE_ONLY,
                                         [MEMORY_PINNED] =
                                             CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR};
    const OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return NULL;
    cl_int status;
    cl_mem buffer = clCreateBuffer(device->context, flags[kind], bytes, NULL, &status);
    if (!check_allocation(call, status, "clCreateBuffer", refusal)) return NULL;
    if (kind == MEMORY_PINNED) return map(call, device->queue, buffer, bytes, refusal);
    // Programs written for ArrayFire find two references on a buffer that they are given.
    clRetainMemObject(buffer);
    return buffer;
}

void backend_free(int device, void *block, size_t bytes, bool pinned) {
    if (opencl_is_forked()) return;
    cl_mem buffer = block;
    if (pinned) {
        lock_acquire(&lock);
        buffer = pointer_map_remove(&mappings, block);
        lock_release(&lock);
        unmap(opencl_device_at(device)->queue, buffer, block);
    } else {
        // A driver keeps a buffer until its queued uses are done, so without this a host that runs
        // ahead would hold many times what is reserved.
        clFinish(opencl_device_at(device)->queue);
        clReleaseMemObject(buffer);
    }
    clReleaseMemObject(buffer);
}

void backend_check_adopted(Call *call, void *block, size_t bytes) {
    const OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return;
    size_t size = 0;
    cl_context context = NULL;
    CHECK(call,
          !clGetMemObjectInfo(block, CL_MEM_SIZE, sizeof size, &size, NULL) &&
              !clGetMemObjectInfo(block, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL),
          AF_ERR_ARG, "data (%p) is not a cl_mem", block);
    CHECK(
        call, context == device->context, AF_ERR_ARG,
        "data (%p) belongs to another context than that of OpenCL device %d; see afcl_get_context",
        block, call->device);
    CHECK(call, bytes <= size, AF_ERR_SIZE, "the array needs %zu bytes, but data (%p) has %zu",
          bytes, block, size);
}

void backend_free_adopted(int device, void *block) {
    if (!opencl_is_forked()) clReleaseMemObject(block);
}

// Drivers allocate a buffer only when it is first used, so any command may be the one to run out.
#define ENQUEUE(call, function, ...)                                                               \
    do {                                                                                           \
        const OpenclDevice *device_ = opencl_device(call, (call)->device);                         \
        if (!device_) break;                                                                       \
        cl_int status_ = function(device_->queue, __VA_ARGS__, 0, NULL, NULL);                     \
        if (status_ == CL_MEM_OBJECT_ALLOCATION_FAILURE && memory_relieve((call)->device)) {       \
            clFinish(device_->queue);                                                              \
            status_ = function(device_->queue, __VA_ARGS__, 0, NULL, NULL);                        \
        }                                                                                          \
        opencl_check(call, status_, #function);                                                    \
    } while (0)

void backend_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    PROFILE_BLOCKING(call, TRANSFER_UP, bytes);
    ENQUEUE(call, clEnqueueWriteBuffer, block, CL_TRUE, offset, bytes, source);
}

void backend_start_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    PROFILE_BYTES(TRANSFER_UP, bytes);
    ENQUEUE(call, clEnqueueWriteBuffer, block, CL_FALSE, offset, bytes, source);
}

void backend_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    PROFILE_BLOCKING(call, TRANSFER_DOWN, bytes);
    ENQUEUE(call, clEnqueueReadBuffer, block, CL_TRUE, offset, bytes, destination);
}

void backend_start_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    PROFILE_BYTES(TRANSFER_DOWN, bytes);
    ENQUEUE(call, clEnqueueReadBuffer, block, CL_FALSE, offset, bytes, destination);
}

void backend_copy(Call *call, void *to, size_t to_offset, void *from, size_t from_offset,
                  size_t bytes) {
    if (to == from && to_offset == from_offset) return;
    ENQUEUE(call, clEnqueueCopyBuffer, from, to, from_offset, to_offset, bytes);
    if (!call->error) OPENCL(call, clFlush, opencl_device_at(call->device)->queue);
}

// Each device has its own context, and no command reaches into another.
void backend_copy_from(Call *call, void *to, int device, void *from, size_t offset, size_t bytes) {
    int mark = call_mark(call), own = call->device;
    void *host = call_scratch(call, bytes);
    call->device = device;
    backend_read(call, host, from, offset, bytes);
    call->device = own;
    backend_write(call, to, 0, host, bytes);
    call_unwind(call, mark);
}
