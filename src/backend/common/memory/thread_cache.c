// Each shard's cache of small buffers.
#include "backend/common/memory/thread_cache.h"

#include "backend/common/memory/ledger.h"
#include "base/shard.h"

enum {
    LARGEST = 1 << 20,
    LARGEST_WHOLE = 64 << 10, // where a block is not split, and so may serve a smaller request
    USUAL_ROOM = 4 << 20,
    MOST_ROOM = 64 << 20,  // once that has been full
    RECORD_ROOM = 4 << 10, // what a buffer takes of the room beside its bytes
    BUCKET_BITS = 7,
    SHORT_SEARCH = 4,
};

// Under its shard's lock.
typedef struct {
    alignas(CACHE_DISTANCE) size_t room; // 0 while it is closed
    size_t parked, withheld;             // bytes; the difference is its credit
    size_t step;                         // the ledger's
    int device;
    PointerMap pointers;               // the plain buffers that the user has had from this shard
    Record *buckets[1 << BUCKET_BITS]; // by size, the latest first
} Cache;

static Cache caches[SHARDS];
static Shards open_caches, large_caches; // under the ledger's lock

static inline Record **bucket_for(Cache *cache, size_t bytes) {
    return &cache->buckets[bytes * 0x9E3779B97F4A7C15U >> (64 - BUCKET_BITS)];
}

// The link to a parked buffer, or null.
static inline Record **search(Cache *cache, size_t bytes, Use use) {
    Record **link = bucket_for(cache, bytes);
    for (int tries = 0; *link && tries < SHORT_SEARCH; link = &(*link)->next, tries++) {
        if ((*link)->buffer.bytes == bytes && (*link)->buffer.use == use) return link;
    }
    return NULL;
}

static inline Buffer *unpark(Cache *cache, Record **link) {
    Record *record = *link;
    *link = record->next;
    record->is_parked = false;
    cache->parked -= record->buffer.bytes;
    cache->room += record->buffer.bytes + RECORD_ROOM;
    return &record->buffer;
}

static inline bool park(Cache *cache, Record *record) {
    size_t bytes = record->buffer.bytes;
    if (UNLIKELY(bytes + RECORD_ROOM > cache->room || record->buffer.device != cache->device))
        return false;
    SANITIZE(POISON, record->buffer.memory, bytes);
    Record **bucket = bucket_for(cache, bytes);
    record->next = *bucket;
    record->is_parked = true;
    *bucket = record;
    cache->parked += bytes;
    cache->room -= bytes + RECORD_ROOM;
    return true;
}

Buffer *thread_cache_take(const char *origin, int device, size_t bytes, Use use) {
    if (bytes > LARGEST) return NULL;
    int mine = shard_mine();
    Cache *cache = &caches[mine];
    Lock *lock = shard_acquire_mine(mine, SHARD_BUFFERS);
    size_t rounded = rounded_to_step(bytes, cache->step);
    bool may = device == cache->device && cache->withheld + rounded <= cache->parked;
    Record **link = may ? search(cache, rounded, use) : NULL;
    Buffer *buffer = link ? unpark(cache, link) : NULL;
    if (buffer) {
        atomic_store_explicit(&buffer->references, use != USE_DEVICE, memory_order_relaxed);
        buffer->requested = bytes;
        buffer->origin = origin;
        SANITIZE(UNPOISON, buffer->memory, rounded);
    }
    lock_release(lock);
    return buffer;
}

static bool park_slowly(int mine, Record *record, const void *pointer);

bool thread_cache_park(Buffer *buffer) {
    if (!is_plain(buffer)) return false;
    int mine = shard_mine();
    Lock *lock = shard_acquire_mine(mine, SHARD_BUFFERS);
    bool is_parked = park(&caches[mine], record_of(buffer));
    lock_release(lock);
    return is_parked || park_slowly(mine, record_of(buffer), NULL);
}

// The record of a pointer that the user holds, or null.
static inline Record *listed(const Cache *cache, const void *pointer) {
    Record *record = pointer_map_get(&cache->pointers, pointer);
    return record && !record->is_parked ? record : NULL;
}

bool thread_cache_park_pointer(const void *pointer) {
    int mine = shard_mine();
    Lock *lock = shard_acquire_mine(mine, SHARD_BUFFERS);
    Record *record = listed(&caches[mine], pointer);
    bool is_parked = record && park(&caches[mine], record);
    lock_release(lock);
    return is_parked || (record && park_slowly(mine, NULL, pointer));
}

// Under the ledger's lock

static void set_withheld(Cache *cache, size_t bytes) {
    ledger.accounts[cache->device].withheld += bytes - cache->withheld;
    cache->withheld = bytes;
}

static void take_credit(Cache *cache, size_t most) {
    set_withheld(cache, MINIMUM(cache->withheld + most, cache->parked));
}

static void unlist(Cache *cache, Record *record) {
    if (record->lister >= 0) pointer_map_remove(&cache->pointers, record->buffer.memory);
    record->lister = -1;
}

static void free_parked(Cache *cache, Record **link) {
    Buffer *buffer = unpark(cache, link);
    set_withheld(cache, cache->withheld - MINIMUM(cache->withheld, buffer->bytes));
    unlist(cache, record_of(buffer));
    ledger_free_block(buffer);
}

// Needs the shard's lock too. Gives whether it had anything.
static bool close_held(int shard) {
    Cache *cache = &caches[shard];
    bool any = cache->parked;
    for (Record **bucket = cache->buckets; cache->parked; bucket++) {
        while (*bucket) free_parked(cache, bucket);
    }
    cache->room = 0;
    open_caches &= ~shard_bit(shard);
    large_caches &= ~shard_bit(shard);
    return any;
}

static bool close_cache(int shard) {
    Lock *lock = shard_acquire(shard, SHARD_BUFFERS);
    bool any = close_held(shard);
    lock_release(lock);
    return any;
}

bool thread_caches_close(void) {
    bool any = false;
    EACH_SHARD (shard, open_caches) any |= close_cache(shard);
    return any;
}

// Enlarges the cache first, or starts it afresh. A pointer is looked up again, since another thread
// may have freed it meanwhile.
__attribute__((noinline)) static bool park_slowly(int mine, Record *record, const void *pointer) {
    Cache *cache = &caches[mine];
    lock_acquire(&ledger.lock);
    Lock *lock = shard_acquire_mine(mine, SHARD_BUFFERS);
    if (pointer) record = listed(cache, pointer);
    bool may_enlarge = record && open_caches & ~large_caches & shard_bit(mine) &&
                       cache->device == record->buffer.device;
    if (may_enlarge) {
        cache->room += MOST_ROOM - USUAL_ROOM;
        large_caches |= shard_bit(mine);
    } else if (record) {
        close_held(mine);
        cache->room = USUAL_ROOM;
        cache->step = ledger.step;
        cache->device = record->buffer.device;
        open_caches |= shard_bit(mine);
    }
    bool is_parked = record && park(cache, record);
    lock_release(lock);
    lock_release(&ledger.lock);
    return is_parked;
}

// The placement sizes its allowances by what it believes to be in use, so what is parked must not
// take that far past the peak.
void thread_cache_make_way(int device, size_t bytes, Use use) {
    const Account *account = &ledger.accounts[device];
    if (large_caches &&
        ledger_charged(device) + account->withheld + bytes > account->peak_live + USUAL_ROOM) {
        EACH_SHARD (shard, large_caches) close_cache(shard);
    }
    int mine = open_caches ? shard_mine() : COMMON_SHARD;
    Cache *cache = &caches[mine];
    if (!(open_caches & shard_bit(mine)) || cache->device != device) return;
    Lock *lock = shard_acquire_mine(mine, SHARD_BUFFERS);
    Record **link = search(cache, bytes, use);
    if (!link && use != USE_WORKSPACE)
        link = search(cache, bytes, use == USE_ARRAY ? USE_DEVICE : USE_ARRAY);
    if (link) free_parked(cache, link);
    else if (bytes > LARGEST) close_held(mine);
    // Or else the thread would hoard credit that it never needs at once.
    if (use != USE_PINNED) take_credit(cache, bytes);
    lock_release(lock);
}

void thread_cache_admit(Buffer *buffer, MemoryKind kind) {
    Use use = buffer->use;
    bool is_users = use == USE_DEVICE && kind == MEMORY_READ_WRITE;
    if (ledger.tracing || !ledger.caching || ledger.most_buffers || buffer->bytes > LARGEST ||
        (use != USE_ARRAY && use != USE_WORKSPACE && !is_users) ||
        (buffer->bytes > LARGEST_WHOLE && !backend_placement(false).splits)) {
        return;
    }
    Record *record = record_of(buffer);
    atomic_store_explicit(&record->is_plain, true, memory_order_relaxed);
    if (!is_users) return;
    int mine = shard_mine();
    Lock *lock = shard_acquire_mine(mine, SHARD_BUFFERS);
    if (pointer_map_put(&caches[mine].pointers, buffer->memory, record)) record->lister = mine;
    lock_release(lock);
}

bool thread_cache_recall_plain(Buffer *buffer) {
    Record *record = record_of(buffer);
    int shard = record->lister;
    atomic_store_explicit(&record->is_plain, false, memory_order_relaxed);
    if (shard < 0) return true;
    Lock *lock = shard_acquire(shard, SHARD_BUFFERS);
    bool was_parked = record->is_parked;
    if (was_parked) close_held(shard);
    else unlist(&caches[shard], record);
    lock_release(lock);
    return !was_parked;
}

// A thread could earn credit again as soon as its lock was released, so none is until the end.
void thread_caches_update_peak(int device) {
    size_t *peak = &ledger.accounts[device].peak_live;
    Lock *locks[SHARDS];
    int count = 0;
    EACH_SHARD (shard, open_caches) {
        size_t charged = ledger_charged(device);
        if (charged <= *peak || caches[shard].device != device) continue;
        locks[count++] = shard_acquire(shard, SHARD_BUFFERS);
        take_credit(&caches[shard], charged - *peak);
    }
    *peak = MAXIMUM(*peak, ledger_charged(device));
    while (count) lock_release(locks[--count]);
}
