// OpenCL's buffers.
#include <stdlib.h>

#include "backend/opencl/opencl.h"

enum { PAGE = 4096 };

void *backend_allocate(Call *call, size_t bytes, bool pinned) {
    if (pinned) return aligned_alloc(PAGE, ROUND_UP(bytes, PAGE));
    const OpenclDevice *device = opencl_device(call, call->device);
    if (!device) return NULL;
    cl_int status;
    cl_mem block = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    bool too_much = status == CL_INVALID_BUFFER_SIZE ||
                    status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
                    status == CL_OUT_OF_HOST_MEMORY;
    return !too_much && opencl_check(call, status, "clCreateBuffer") ? block : NULL;
}

void backend_free(int device, void *block, size_t bytes, bool pinned) {
    if (pinned) free(block);
    else if (!opencl_is_forked()) clReleaseMemObject(block);
}

void backend_write(Call *call, void *block, size_t offset, const void *source, size_t bytes) {
    const OpenclDevice *device = opencl_device(call, call->device);
    if (device)
        OPENCL(call, clEnqueueWriteBuffer, device->queue, block, CL_TRUE, offset, bytes, source, 0,
               NULL, NULL);
}

void backend_read(Call *call, void *destination, void *block, size_t offset, size_t bytes) {
    const OpenclDevice *device = opencl_device(call, call->device);
    if (device)
        OPENCL(call, clEnqueueReadBuffer, device->queue, block, CL_TRUE, offset, bytes, destination,
               0, NULL, NULL);
}

void backend_copy(Call *call, void *to, size_t to_offset, void *from, size_t from_offset,
                  size_t bytes) {
    const OpenclDevice *device = opencl_device(call, call->device);
    if (!device || (to == from && to_offset == from_offset)) return;
    OPENCL(call, clEnqueueCopyBuffer, device->queue, from, to, from_offset, to_offset, bytes, 0,
           NULL, NULL);
}
