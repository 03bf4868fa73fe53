// The memory manager: a ledger of buffers over a cache, one of each a device.
#pragma once

#include <stdatomic.h>

#include "backend/common/call.h"

// How a buffer was asked for, which decides the function that frees it.
typedef enum { USE_ARRAY, USE_WORKSPACE, USE_DEVICE, USE_DEVICE_V1, USE_PINNED } Use;

typedef struct Buffer {
    void *memory; // the backend's block
    size_t bytes;
    int device;
    Use use;
    atomic_int references;
    // Set while the user may write to the memory unseen. Nothing made from the buffer may then be
    // left pending, or share it.
    atomic_bool exposed;
    struct Buffer *next, *previous; // in the cache
} Buffer;

// A buffer of at least `bytes` on call->device, with one reference; null on failure.
Buffer *buffer_allocate(Call *call, size_t bytes);

// The same, held until the call ends and left out of af_device_mem_info.
Buffer *buffer_workspace(Call *call, size_t bytes);

static inline Buffer *buffer_retain(Buffer *buffer) {
    atomic_fetch_add_explicit(&buffer->references, 1, memory_order_relaxed);
    return buffer;
}

void buffer_release(Buffer *buffer);

// Allocation on the user's behalf. Zero bytes gives null.
void *memory_allocate(Call *call, dim_t bytes, Use use);
void memory_free(Call *call, void *pointer, Use use);

// Fails the call for a pointer that reached the wrong function, saying where it belongs.
void memory_reject(Call *call, void *pointer);

// Returns the device's cached memory to the system. Gives whether there was any.
bool memory_collect(int device);

typedef struct {
    size_t live_bytes, live_buffers, cached_bytes, cached_buffers;
} MemoryUsage;

MemoryUsage memory_usage(int device);
