// The memory manager. Freed buffers wait whole in lists by size, up to a share of the live peak.
#include "backend/common/memory.h"

#include <stdlib.h>

#include "backend/common/backend.h"
#include "backend/common/session.h"
#include "base/lock.h"
#include "base/pointer_map.h"

enum {
    STEP = 1024,
    EXACT_CLASSES = 64, // up to this many steps, only a buffer of the very size is reused
    CLASSES = 128,
    FREE_ALLOWANCE = 64 << 20,
};

typedef struct {
    Buffer *cached[CLASSES];
    MemoryUsage usage;
    size_t peak_live_bytes;
} Pool;

static Lock lock = LOCK_INITIALIZER;
static Pool pools[MAX_DEVICES][3];
static PointerMap user_buffers;

static Pool *pool_of(int device, Use use) {
    return &pools[device][use == USE_PINNED ? 2 : use == USE_WORKSPACE];
}

static int class_of(size_t bytes) {
    size_t steps = bytes / STEP;
    return steps <= EXACT_CLASSES ? (int)steps : EXACT_CLASSES + 64 - __builtin_clzl(steps);
}

static void uncache(Pool *pool, Buffer *buffer) {
    if (buffer->next) buffer->next->previous = buffer->previous;
    *(buffer->previous ? &buffer->previous->next : &pool->cached[class_of(buffer->bytes)]) =
        buffer->next;
    pool->usage.cached_bytes -= buffer->bytes;
    pool->usage.cached_buffers--;
}

static void count_live(Pool *pool, const Buffer *buffer) {
    pool->usage.live_bytes += buffer->bytes;
    pool->usage.live_buffers++;
    pool->peak_live_bytes = MAXIMUM(pool->peak_live_bytes, pool->usage.live_bytes);
}

static Buffer *best_fit(const Pool *pool, size_t bytes) {
    int first = class_of(bytes);
    if (first <= EXACT_CLASSES) return pool->cached[first];
    Buffer *best = NULL;
    for (int size_class = first; size_class <= first + 1; size_class++) {
        for (Buffer *buffer = pool->cached[size_class]; buffer; buffer = buffer->next) {
            if (buffer->bytes == bytes) return buffer;
            bool fits = buffer->bytes > bytes && buffer->bytes <= bytes + bytes / 2;
            if (fits && (!best || buffer->bytes < best->bytes)) best = buffer;
        }
    }
    return best;
}

// Frees cached buffers, largest first, until at most `keep` bytes remain. Gives whether it did.
static bool evict(Pool *pool, size_t keep) {
    Buffer *evicted = NULL;
    lock_acquire(&lock);
    for (int size_class = CLASSES - 1; size_class >= 0; size_class--) {
        while (pool->cached[size_class] && pool->usage.cached_bytes > keep) {
            Buffer *buffer = pool->cached[size_class];
            uncache(pool, buffer);
            buffer->next = evicted;
            evicted = buffer;
        }
    }
    lock_release(&lock);
    bool any = evicted != NULL;
    for (Buffer *next; evicted; evicted = next) {
        next = evicted->next;
        backend_free(evicted->device, evicted->memory, evicted->bytes, evicted->use == USE_PINNED);
        free(evicted);
    }
    return any;
}

bool memory_collect(int device) {
    bool any = false;
    for (int i = 0; i < COUNT_OF(pools[device]); i++) any |= evict(&pools[device][i], 0);
    return any;
}

static Buffer *allocate_fresh(Call *call, Pool *pool, size_t bytes, bool pinned) {
    lock_acquire(&lock);
    size_t live = pool->usage.live_bytes + bytes, peak = MAXIMUM(pool->peak_live_bytes, live);
    lock_release(&lock);
    evict(pool, MAXIMUM(peak + peak / 2, FREE_ALLOWANCE) - live);

    Buffer *buffer = call_allocated(call, calloc(1, sizeof *buffer));
    if (!buffer) return NULL;
    bool possible = bytes <= backend_device(call->device)->memory;
    void *memory = possible ? backend_allocate(call, bytes, pinned) : NULL;
    if (possible && !memory && !call->error && memory_collect(call->device)) {
        memory = backend_allocate(call, bytes, pinned);
    }
    if (!memory) {
        MemoryUsage usage = memory_usage(call->device);
        call_fail(call, AF_ERR_NO_MEM, "cannot allocate %s on %s device %d: %s live in %zu buffers",
                  bytes_phrase(bytes).text, backend_title(), call->device,
                  bytes_phrase(usage.live_bytes).text, usage.live_buffers);
        free(buffer);
        return NULL;
    }
    buffer->memory = memory;
    buffer->bytes = bytes;
    buffer->device = call->device;
    lock_acquire(&lock);
    count_live(pool, buffer);
    lock_release(&lock);
    return buffer;
}

static Buffer *allocate(Call *call, size_t bytes, Use use) {
    if (call->error) return NULL;
    Pool *pool = pool_of(call->device, use);
    bytes = ROUND_UP(MAXIMUM(bytes, 1), STEP);
    lock_acquire(&lock);
    Buffer *buffer = best_fit(pool, bytes);
    if (buffer) {
        uncache(pool, buffer);
        count_live(pool, buffer);
    }
    lock_release(&lock);
    if (!buffer) buffer = allocate_fresh(call, pool, bytes, use == USE_PINNED);
    if (!buffer) return NULL;
    buffer->use = use;
    atomic_init(&buffer->references, 1);
    atomic_init(&buffer->exposed, false);
    return buffer;
}

Buffer *buffer_allocate(Call *call, size_t bytes) { return allocate(call, bytes, USE_ARRAY); }

void buffer_release(Buffer *buffer) {
    if (atomic_fetch_sub_explicit(&buffer->references, 1, memory_order_acq_rel) != 1) return;
    Pool *pool = pool_of(buffer->device, buffer->use);
    Buffer **list = &pool->cached[class_of(buffer->bytes)];
    lock_acquire(&lock);
    buffer->previous = NULL;
    buffer->next = *list;
    if (*list) (*list)->previous = buffer;
    *list = buffer;
    pool->usage.live_bytes -= buffer->bytes;
    pool->usage.live_buffers--;
    pool->usage.cached_bytes += buffer->bytes;
    pool->usage.cached_buffers++;
    lock_release(&lock);
}

static void release_temporary(void *buffer) { buffer_release(buffer); }

Buffer *buffer_workspace(Call *call, size_t bytes) {
    Buffer *buffer = allocate(call, bytes, USE_WORKSPACE);
    return buffer && call_own(call, buffer, release_temporary) ? buffer : NULL;
}

void *memory_allocate(Call *call, dim_t bytes, Use use) {
    if (!REQUIRE(call, bytes >= 0, AF_ERR_ARG, "bytes is negative: %lld", bytes) || !bytes) {
        return NULL;
    }
    Buffer *buffer = allocate(call, (size_t)bytes, use);
    if (!buffer) return NULL;
    void *pointer = use == USE_DEVICE_V1 ? &buffer->memory : buffer->memory;
    lock_acquire(&lock);
    bool recorded = pointer_map_put(&user_buffers, pointer, buffer);
    lock_release(&lock);
    if (!recorded) buffer_release(buffer);
    return call_allocated(call, recorded ? pointer : NULL);
}

void memory_reject(Call *call, void *pointer) {
    static const char *const right_function[] = {[USE_DEVICE] = "af_free_device_v2",
                                                 [USE_DEVICE_V1] = "af_free_device",
                                                 [USE_PINNED] = "af_free_pinned"};
    lock_acquire(&lock);
    const Buffer *buffer = pointer_map_get(&user_buffers, pointer);
    const char *function = buffer ? right_function[buffer->use] : NULL;
    lock_release(&lock);
    CHECK(call, !function, AF_ERR_ARG, "%p must be freed with %s", pointer, function);
    call_fail(call, AF_ERR_ARG, "%p is already freed, or not from the matching allocator", pointer);
}

void memory_free(Call *call, void *pointer, Use use) {
    if (call->error || !pointer) return;
    lock_acquire(&lock);
    Buffer *buffer = pointer_map_get(&user_buffers, pointer);
    bool matches = buffer && buffer->use == use;
    if (matches) pointer_map_remove(&user_buffers, pointer);
    lock_release(&lock);
    if (matches) buffer_release(buffer);
    else memory_reject(call, pointer);
}

MemoryUsage memory_usage(int device) {
    lock_acquire(&lock);
    MemoryUsage usage = pool_of(device, USE_ARRAY)->usage;
    lock_release(&lock);
    return usage;
}
