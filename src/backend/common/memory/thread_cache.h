// Each shard's cache of small buffers, which are freed and allocated without the ledger's lock.
//
// A buffer that is parked in a cache stays on the ledger as if it were live. Closing a cache frees
// what is in it, and it opens again only under the ledger's lock. So whoever holds that lock and
// has closed them all sees exact records.
//
// The peak stays exact too. A thread may take back only as many bytes as it has credit for, and
// what is live and all credits together never exceed the peak: a free earns credit, and an
// allocation through the ledger that would pass the peak first takes it away.
#pragma once

#include "backend/common/memory/memory.h"

// What every Buffer is the start of.
typedef struct Record {
    Buffer buffer;
    // Nothing but its one kind of holder knows the buffer, so it may be parked when that lets go.
    atomic_bool is_plain;
    bool is_parked;
    int lister; // the shard whose cache knows the user's pointer, or -1; needs the ledger's lock
    struct Record *next; // while parked
} Record;

static inline Record *record_of(const Buffer *buffer) { return (Record *)buffer; }

static inline void record_start(Record *record) {
    atomic_init(&record->is_plain, false);
    record->is_parked = false;
    record->lister = -1;
}

static inline bool is_plain(const Buffer *buffer) {
    return atomic_load_explicit(&record_of(buffer)->is_plain, memory_order_relaxed);
}

// A buffer as ledger_allocate would give it, or null if the thread has none at hand.
Buffer *thread_cache_take(const char *origin, int device, size_t bytes, Use use);

// For an array's or a workspace's buffer that has lost its last reference, and for the user's
// pointer from USE_DEVICE. Both give false where it is left to the ledger.
bool thread_cache_park(Buffer *buffer);
bool thread_cache_park_pointer(const void *pointer);

// The rest need the ledger's lock.

// Before the placement is asked: frees what is parked and should serve the request, or is too much.
void thread_cache_make_way(int device, size_t bytes, Use use);

// Lets a new buffer of the placement's be parked later, if it is fit for that.
void thread_cache_admit(Buffer *buffer, MemoryKind kind);

// Ends a buffer's plainness. If it was parked, it is freed, and this gives false.
bool thread_cache_recall_plain(Buffer *buffer);

static inline bool thread_cache_recall(Buffer *buffer) {
    return !is_plain(buffer) || thread_cache_recall_plain(buffer);
}

// Takes credit away until what is live and credited is within the peak. Where none is left, it
// raises the peak instead.
void thread_caches_update_peak(int device);

// Gives whether any buffer was freed.
bool thread_caches_close(void);
