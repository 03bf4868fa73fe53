// The memory manager's records, shared by its own files: memory.c allocates, pointers.c serves the
// user's pointers, budget.c has the figures and settings, and report.c and trace.c show what there
// is.
#pragma once

#include <af/usage.h>

#include "backend/common/memory/thread_cache.h"
#include "backend/interface/backend.h"
#include "base/environment.h"
#include "base/freeing.h"
#include "base/lock.h"
#include "base/pointer_map.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, bytes) ((void)0)
#endif

// Shows AddressSanitizer which parts of a segment are in use.
#define SANITIZE(action, address, bytes)                                                           \
    do {                                                                                           \
        if (backend_id == AF_BACKEND_CPU) ASAN_##action##_MEMORY_REGION(address, bytes);           \
    } while (0)

// Only the first is in af_device_mem_info, and only the first two are device memory of our own.
typedef enum { COLUMN_COUNTED, COLUMN_WORKSPACE, COLUMN_PINNED, COLUMN_ADOPTED, COLUMNS } Column;

// One for each device.
typedef struct {
    Placement *pools[2];                     // device and pinned memory, made at first use
    size_t bytes[COLUMNS], buffers[COLUMNS]; // with those that threads have parked
    size_t withheld;     // parked bytes that are no thread's credit: see thread_cache.h
    size_t native_bytes; // device memory that custom managers have from the driver
    size_t peak_live, peak_reserved;
    size_t driver_allocations, driver_frees;
    size_t limit; // from the setter; 0 for the default
} Account;

typedef struct {
    Lock lock;    // for all of this. Neither a driver nor the user's code is called under it.
    Ring live[2]; // the buffers from a placement, and those from elsewhere
    Ring spare_records;
    PointerMap pointers;
    PointerMap regions; // for ledger_may_pool: how many bytes the pools have in each
    size_t step, most_buffers;
    Amount default_limit;
    bool caching, tracing;
    afx_out_of_memory_fn hook;
    void *hook_context;
    Account accounts[MAX_DEVICES];
    Freed freed;
} Ledger;

extern Ledger ledger;

#define EACH_LIVE_BUFFER(buffer)                                                                   \
    for (int ring_ = (thread_caches_close(), 0); ring_ < 2; ring_++)                               \
    RING_EACH(const Buffer, buffer, &ledger.live[ring_])

typedef struct {
    size_t count, element_size; // their product does not overflow
    Use use;
    MemoryKind kind;
    const char *scope;
    bool unlisted; // not to be found by its pointer
} Request;

// A buffer with a reference if it is for an array or a workspace, and else with the user's lock.
Buffer *ledger_allocate(Call *call, const Request *request);

static inline size_t rounded_to_step(size_t bytes, size_t step) {
    bytes = MAXIMUM(bytes, 1);
    return UNLIKELY(step & (step - 1)) ? ROUND_UP(bytes, step) : (bytes + step - 1) & -step;
}

// The bytes that a request takes, in steps. Needs the lock, like all that follows.
size_t ledger_rounded(size_t bytes);

// What is live or credited to a thread.
size_t ledger_charged(int device);

// It closes the threads' caches, like EACH_LIVE_BUFFER, so the accounts are exact from then on.
size_t ledger_live(int device);

size_t ledger_reserved(int device);
size_t ledger_limit(int device);

// False, in constant time, for nearly every pointer that lies in no placement's segment.
bool ledger_may_pool(const void *pointer);

// Notes memory that has come from the driver.
void ledger_note_growth(int device);

// Makes sure that the next ledger_enter or ledger_publish has what it needs, or gives false.
bool ledger_prepare(void);

// For memory that is not from a placement.
Buffer *ledger_enter(const Call *call, const Request *request, void *memory, size_t bytes);

// Lets the buffer be found by its pointer.
void ledger_publish(Buffer *buffer);

// The live buffer that has been published with this pointer, or null.
Buffer *ledger_find(const void *pointer);

// Frees a buffer from a placement.
void ledger_free_block(Buffer *buffer);

typedef enum { HOLDER_ARRAY, HOLDER_USER, HOLDER_VISIT } Holder;

// Ends a hold, and frees the buffer if that was the last. Releases the lock.
void ledger_let_go(Buffer *buffer, Holder holder);

// From trace.c. trace_start reads the environment, and gives whether there is any tracing.
bool trace_start(Call *call);
void trace_buffer(const Buffer *buffer, bool allocated);
void trace_totals(int device);
