// Allocating device and pinned memory, and asking how much there is.
#include "api/c/results.h"
#include "backend/common/backend.h"

static af_err allocate(const char *name, void **ptr, dim_t bytes, Use use) {
    Call call = call_begin(name);
    arg_pointer(&call, ptr, "ptr");
    void *pointer = memory_allocate(&call, bytes, use);
    return CALL_RETURN_VALUE(&call, ptr, pointer);
}

static af_err release(const char *name, void *ptr, Use use) {
    Call call = call_begin_passive(name);
    memory_free(&call, ptr, use);
    return call_end(&call);
}

// The two generations of functions differ only on OpenCL.
static Use first_generation(void) {
    return backend_id == AF_BACKEND_OPENCL ? USE_DEVICE_V1 : USE_DEVICE;
}

af_err af_alloc_device(void **ptr, dim_t bytes) {
    return allocate(__func__, ptr, bytes, first_generation());
}

af_err af_alloc_device_v2(void **ptr, dim_t bytes) {
    return allocate(__func__, ptr, bytes, USE_DEVICE);
}

af_err af_alloc_pinned(void **ptr, dim_t bytes) {
    return allocate(__func__, ptr, bytes, USE_PINNED);
}

af_err af_free_device(void *ptr) { return release(__func__, ptr, first_generation()); }

af_err af_free_device_v2(void *ptr) { return release(__func__, ptr, USE_DEVICE); }

af_err af_free_pinned(void *ptr) { return release(__func__, ptr, USE_PINNED); }

af_err af_device_gc(void) {
    Call call = call_begin(__func__);
    if (!call.error) memory_collect(call.device);
    return call_end(&call);
}

af_err af_device_mem_info(size_t *alloc_bytes, size_t *alloc_buffers, size_t *lock_bytes,
                          size_t *lock_buffers) {
    Call call = call_begin(__func__);
    if (call.error) return call_end(&call);
    MemoryUsage usage = memory_usage(call.device);
    if (alloc_bytes) *alloc_bytes = usage.live_bytes + usage.cached_bytes;
    if (alloc_buffers) *alloc_buffers = usage.live_buffers + usage.cached_buffers;
    if (lock_bytes) *lock_bytes = usage.live_bytes;
    if (lock_buffers) *lock_buffers = usage.live_buffers;
    return call_end(&call);
}
