// Buffers whose pointers the user holds.
#include "backend/common/memory/pointers.h"

#include <stdlib.h>

#include "backend/common/expression/deferred.h"
#include "backend/common/memory/custom_manager.h"
#include "backend/common/memory/ledger.h"
#include "backend/interface/services.h"

Buffer *pointer_allocate(Call *call, dim_t bytes, Use use, MemoryKind kind, const char *scope) {
    if (!REQUIRE(call, bytes >= 0, AF_ERR_ARG, "bytes is negative: %lld", bytes) || !bytes) {
        return NULL;
    }
    deferred_before_allocating(call, (size_t)bytes, NULL, 0);
    return ledger_allocate(call, &(Request){(size_t)bytes, 1, use, kind, scope});
}

// Needs the lock, and releases it.
static void end_user_lock(Buffer *buffer) {
    atomic_store_explicit(&buffer->exposed, buffer->sharers > 0, memory_order_release);
    buffer->scope = NULL;
    ledger_let_go(buffer, HOLDER_USER);
}

void pointer_discard(Buffer *buffer) {
    lock_acquire(&ledger.lock);
    thread_cache_recall(buffer);
    end_user_lock(buffer);
}

// Explaining a pointer. All of this needs the lock, and is slow for a pointer into a pool.

// The user keeps such memory locked, and may have freed it long ago.
static bool is_dormant(const Buffer *buffer) {
    return buffer->use == USE_ADOPTED && !buffer->array_locks;
}

static size_t offset_in(const Buffer *buffer, const void *pointer) {
    return (uintptr_t)pointer - (uintptr_t)buffer->memory;
}

static Buffer *containing(const void *pointer) {
    Buffer *exact = ledger_find(pointer);
    if (exact) return exact;
    bool addresses = backend_placement(false).splits;
    bool may_pool = ledger_may_pool(pointer);
    if (may_pool) thread_caches_close();
    for (int ring = !may_pool; ring < 2; ring++) {
        RING_EACH(Buffer, buffer, &ledger.live[ring]) {
            size_t reach = addresses || buffer->use == USE_PINNED ? buffer->bytes : 1;
            if (offset_in(buffer, pointer) >= reach || is_dormant(buffer) || buffer->give_back)
                continue;
            if (buffer->known) thread_cache_recall(buffer);
            return buffer;
        }
    }
    return NULL;
}

static bool is_idle(const void *pointer) {
    if (!ledger_may_pool(pointer)) return false;
    for (int device = 0; device < MAX_DEVICES; device++) {
        for (int pinned = 0; pinned <= 1; pinned++) {
            const Placement *pool = ledger.accounts[device].pools[pinned];
            if (pool && placement_is_idle(pool, pointer)) return true;
        }
    }
    return false;
}

static Verdict explain(const void *pointer, Text *reason) {
    Buffer *buffer = containing(pointer);
    bool starts = buffer && (pointer == buffer->memory || pointer == user_pointer(buffer));
    // The memory of a freed pointer may have gone to an array that the user has never seen.
    if (!(buffer && buffer->known) &&
        (freed_lists(&ledger.freed, pointer) || (!buffer && is_idle(pointer)))) {
        text_append(reason, "is already freed (a double free, if you are freeing it)");
        return POINTER_STALE;
    }
    if (!buffer) return POINTER_UNKNOWN;
    if (!starts) {
        text_append(reason, "is an interior pointer, %zu bytes inside %p, which ",
                    offset_in(buffer, pointer), buffer->memory);
    }
    if (buffer->scope) {
        text_append(reason, "belongs to the scope \"%s\"; afx_scope_end frees it", buffer->scope);
    } else if (!buffer->user_locked) {
        bool was_users = buffer->use != USE_ARRAY && buffer->use != USE_ADOPTED;
        text_append(reason, "%sbelongs to an array; af_release_array frees it",
                    was_users ? "is already freed or unlocked, and now " : "");
    } else if (buffer->use == USE_DEVICE_V1 && pointer == buffer->memory) {
        text_append(reason, "is the cl_mem behind %p, which must be freed with af_free_device",
                    user_pointer(buffer));
    } else {
        const char *function = buffer->use == USE_PINNED      ? "af_free_pinned"
                               : buffer->use == USE_DEVICE_V1 ? "af_free_device"
                               : backend_id == AF_BACKEND_OPENCL
                                   ? "af_free_device_v2"
                                   : "af_free_device_v2 (or af_free_device)";
        text_append(reason, "came from %s and must be freed with %s", buffer->origin, function);
    }
    return POINTER_MISUSED;
}

// Freeing

// The two generations of functions differ only on OpenCL.
static bool frees_device_memory(FreeFunction function) {
    return function == FREE_DEVICE_V2 ||
           (function == FREE_DEVICE && backend_id != AF_BACKEND_OPENCL);
}

static bool frees(FreeFunction function, Buffer *buffer, const void *pointer) {
    if (!buffer->user_locked || buffer->scope || pointer != user_pointer(buffer)) return false;
    if (buffer->use == USE_PINNED) return function == FREE_PINNED;
    if (buffer->use == USE_DEVICE_V1) return function == FREE_DEVICE;
    return frees_device_memory(function);
}

// For each device, how many transfers have started, and how many of them are known to be done.
static atomic_uint started[MAX_DEVICES], finished[MAX_DEVICES];

void pointer_note_transfer(int device) { atomic_fetch_add(&started[device], 1); }

// The host does not wait its turn in a queue, so it must not reuse memory that a copy still needs.
static void finish_transfers(void) {
    for (int device = 0; device < MAX_DEVICES; device++) {
        unsigned count = atomic_load(&started[device]);
        if (count == atomic_load(&finished[device])) continue;
        Call call = call_begin_passive("af_free_pinned");
        backend_synchronize(&call, device);
        call_end(&call);
        atomic_store(&finished[device], count);
    }
}

__attribute__((noinline)) static Verdict free_in_ledger(void *pointer, FreeFunction function,
                                                        Text *reason) {
    if (function == FREE_PINNED) finish_transfers();
    lock_acquire(&ledger.lock);
    Buffer *buffer = ledger_find(pointer);
    if (buffer && frees(function, buffer, pointer)) {
        end_user_lock(buffer);
        return POINTER_FREED;
    }
    Verdict verdict = reason ? explain(pointer, reason) : POINTER_UNKNOWN;
    lock_release(&ledger.lock);
    return verdict;
}

Verdict pointer_free(void *pointer, FreeFunction function, Text *reason) {
    if (frees_device_memory(function) && thread_cache_park_pointer(pointer)) return POINTER_FREED;
    return free_in_ledger(pointer, function, reason);
}

// Using

static void end_visit(void *buffer) {
    lock_acquire(&ledger.lock);
    ledger_let_go(buffer, HOLDER_VISIT);
}

static const char *why_unusable(const void *pointer) {
    const Buffer *buffer = containing(pointer);
    if (!buffer || !buffer->known) {
        return freed_lists(&ledger.freed, pointer) ? "is already freed"
                                                   : "is not a buffer of the active backend";
    }
    if (buffer->use == USE_PINNED) return "is pinned host memory, not a device buffer";
    if (!ledger_find(pointer)) {
        return "is an interior pointer; give the start of the buffer";
    }
    return "belongs to an array; get it with af_get_device_ptr";
}

Buffer *pointer_visit(Call *call, const void *pointer, const char *name) {
    if (!REQUIRE(call, pointer, AF_ERR_ARG, "%s is null", name)) return NULL;
    lock_acquire(&ledger.lock);
    Buffer *buffer = ledger_find(pointer);
    bool usable = buffer && buffer->use != USE_PINNED && atomic_load(&buffer->exposed);
    const char *fault = usable ? NULL : why_unusable(pointer);
    if (usable) buffer->visits++;
    lock_release(&ledger.lock);
    if (!REQUIRE(call, usable, AF_ERR_ARG, "%s (%p) %s", name, pointer, fault)) return NULL;
    call->device = buffer->device;
    return call_own(call, buffer, end_visit) ? buffer : NULL;
}

// Locking

void pointer_grant(Call *call, Buffer *buffer, Grant grant) {
    if (buffer->give_back) return;
    if (grant != GRANT_ADDRESS && buffer->manager) manager_lock(call, buffer, true);
    if (call->error) return;
    lock_acquire(&ledger.lock);
    bool prepared = buffer->known || ledger_prepare();
    if (prepared) {
        ledger_publish(buffer);
        buffer->user_locked |= grant != GRANT_ADDRESS;
        if (grant == GRANT_WRITING) atomic_store(&buffer->exposed, true);
    }
    lock_release(&ledger.lock);
    if (!prepared) call_allocated(call, NULL);
}

void pointer_unlock(Call *call, Buffer *buffer) {
    lock_acquire(&ledger.lock);
    // Neither a scope's memory nor pinned memory can be handed over to an array.
    bool kept = buffer->scope || buffer->use == USE_PINNED;
    lock_release(&ledger.lock);
    if (!kept && buffer->manager) manager_lock(call, buffer, false);
    if (kept || call->error) return;
    lock_acquire(&ledger.lock);
    buffer->user_locked = false;
    atomic_store(&buffer->exposed, buffer->sharers > 0);
    lock_release(&ledger.lock);
}

bool pointer_is_held(const Buffer *buffer) {
    if (is_plain(buffer)) return false;
    lock_acquire(&ledger.lock);
    bool locked = buffer->user_locked;
    lock_release(&ledger.lock);
    return locked;
}

bool pointer_is_locked(Call *call, const Buffer *buffer) {
    bool locked = pointer_is_held(buffer);
    return buffer->manager ? manager_is_locked(call, buffer, locked) : locked;
}

bool pointer_was_granted(const Buffer *buffer) {
    if (is_plain(buffer)) return false;
    lock_acquire(&ledger.lock);
    bool known = buffer->known;
    lock_release(&ledger.lock);
    return known;
}

// Adopting

static void release_adopted(void *buffer) { buffer_release(buffer); }

// Gives what is wrong with adopting the pointer, or null. Needs the lock.
static const char *adoption_fault(Buffer *buffer, const void *pointer) {
    if (!buffer) return is_idle(pointer) ? "is already freed" : NULL;
    if (!buffer->known) return "lies in memory that libaf has not given out, or that was freed";
    if (pointer == &buffer->memory) return "is a pointer to a cl_mem; give the cl_mem itself";
    bool on_host = buffer->use == USE_PINNED && backend_id == AF_BACKEND_OPENCL;
    return on_host ? "is pinned host memory, not a cl_mem" : NULL;
}

// Adds an array's reference, whether or not there has been one. Needs the lock.
static void hold(Buffer *buffer) {
    if (atomic_fetch_add(&buffer->references, 1) == 0) buffer->array_locks++;
}

// For memory from outside, whose size only the user and the driver know.
static Buffer *adopt_foreign(Call *call, void *pointer, size_t bytes) {
    backend_check_adopted(call, pointer, bytes);
    if (call->error) return NULL;
    lock_acquire(&ledger.lock);
    Buffer *buffer = ledger_find(pointer);
    if (buffer) {
        size_t more = bytes - MINIMUM(bytes, buffer->bytes);
        // The address may have been freed and allocated again, smaller, since an array last had it.
        if (is_dormant(buffer)) more = bytes - buffer->bytes;
        ledger.accounts[buffer->device].bytes[COLUMN_ADOPTED] += more;
        if (more) buffer->requested = buffer->bytes += more;
    } else if (ledger_prepare()) {
        buffer = ledger_enter(call, &(Request){bytes, 1, USE_ADOPTED}, pointer, bytes);
        buffer->borrowed = true;
    }
    if (buffer) hold(buffer);
    lock_release(&ledger.lock);
    return call_allocated(call, buffer);
}

Buffer *pointer_adopt(Call *call, void *pointer, size_t bytes, size_t *offset) {
    if (call->error) return NULL;
    lock_acquire(&ledger.lock);
    Buffer *buffer = containing(pointer);
    const char *fault = adoption_fault(buffer, pointer);
    bool foreign = !buffer || (buffer->use == USE_ADOPTED && buffer->memory == pointer);
    *offset = foreign || fault ? 0 : offset_in(buffer, pointer);
    size_t room = foreign ? bytes : buffer->bytes - *offset;
    if (buffer) call->device = buffer->device;
    if (!foreign && !fault && bytes <= room) hold(buffer);
    lock_release(&ledger.lock);
    CHECK(call, !fault, AF_ERR_ARG, "data (%p) %s", pointer, fault);
    CHECK(call, bytes <= room, AF_ERR_SIZE, "the array needs %zu bytes, but data (%p) has %zu",
          bytes, pointer, room);
    if (foreign && !call->error) buffer = adopt_foreign(call, pointer, bytes);
    return !call->error && call_own(call, buffer, release_adopted) ? buffer : NULL;
}

void pointer_take_over(Buffer *buffer) {
    lock_acquire(&ledger.lock);
    buffer->borrowed = false;
    lock_release(&ledger.lock);
}
