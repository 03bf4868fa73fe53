// Allocating device and pinned memory, and the settings of the built-in manager.
#include <malloc.h>

#include "api/c/results.h"
#include "backend/common/expression/deferred.h"
#include "backend/common/memory/budget.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/memory/thread_cache.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/backend.h"

enum { LARGEST_STEP = 1 << 30 };

__attribute__((noinline)) static af_err allocate_anew(const char *name, void **ptr, dim_t bytes,
                                                      Use use) {
    Call call = call_begin(name);
    CHECK(&call, ptr, AF_ERR_ARG, "ptr is null");
    Buffer *buffer = pointer_allocate(&call, bytes, use,
                                      use == USE_PINNED ? MEMORY_PINNED : MEMORY_READ_WRITE, NULL);
    if (!call.error) *ptr = buffer ? user_pointer(buffer) : NULL;
    return call_end(&call);
}

// Starting a call would take as long as reusing a buffer does.
static inline af_err allocate(const char *name, void **ptr, dim_t bytes, Use use) {
    const Session *session = &thread_session;
    bool may_reuse =
        use == USE_DEVICE && ptr && bytes > 0 && session->ready && !installed_managers[0];
    Buffer *buffer =
        may_reuse ? thread_cache_take(name, session->device, (size_t)bytes, use) : NULL;
    if (!buffer) return allocate_anew(name, ptr, bytes, use);
    *ptr = buffer->memory;
    return AF_SUCCESS;
}

// Asks this backend first, which nearly always owns the pointer.
static af_err release(const char *name, void *ptr, FreeFunction function) {
    if (ptr && pointer_free(ptr, function, NULL) == POINTER_FREED) return AF_SUCCESS;
    return free_or_explain(name, ptr, function);
}

af_err af_alloc_device(void **ptr, dim_t bytes) {
    return allocate(__func__, ptr, bytes,
                    backend_id == AF_BACKEND_OPENCL ? USE_DEVICE_V1 : USE_DEVICE);
}

af_err af_alloc_device_v2(void **ptr, dim_t bytes) {
    return allocate(__func__, ptr, bytes, USE_DEVICE);
}

af_err af_alloc_pinned(void **ptr, dim_t bytes) {
    return allocate(__func__, ptr, bytes, USE_PINNED);
}

af_err af_free_device(void *ptr) { return release(__func__, ptr, FREE_DEVICE); }

af_err af_free_device_v2(void *ptr) { return release(__func__, ptr, FREE_DEVICE_V2); }

af_err af_free_pinned(void *ptr) { return release(__func__, ptr, FREE_PINNED); }

// The records of many small arrays can outweigh their values, and free leaves those in the heap.
static void trim_heap(void) {
#ifdef __GLIBC__
    // Where another malloc is in use, glibc's starts at this call, which two threads must not race
    // to.
    static Lock lock = LOCK_INITIALIZER;
    lock_acquire(&lock);
    malloc_trim(0);
    lock_release(&lock);
#endif
}

af_err af_device_gc(void) {
    Call call = call_begin_settled(__func__);
    if (!call.error) {
        deferred_free_all_hoards(&call);
        manager_clean_up(&call);
        memory_collect_built_in(call.device);
        trim_heap();
    }
    return call_end(&call);
}

static bool check_built_in(Call *call) {
    return REQUIRE(call, !installed_managers[0], AF_ERR_NOT_SUPPORTED,
                   "a custom memory manager is installed, and only the built-in one has a step");
}

af_err af_set_mem_step_size(size_t step_bytes) {
    Call call = call_begin(__func__);
    if (check_built_in(&call) &&
        REQUIRE(&call, step_bytes && step_bytes <= LARGEST_STEP, AF_ERR_ARG,
                "step_bytes is %zu; it must be from 1 byte to 1 GiB", step_bytes)) {
        memory_set_step(step_bytes);
    }
    return call_end(&call);
}

af_err af_get_mem_step_size(size_t *step_bytes) {
    Call call = call_begin(__func__);
    check_built_in(&call);
    return CALL_RETURN_VALUE(&call, step_bytes, memory_step());
}
