// The memory manager as the rest of the library sees it: a ledger of buffers over a placement.
#pragma once

#include <stdatomic.h>

#include "backend/common/memory/placement.h"
#include "backend/common/runtime/call.h"

// How a buffer was asked for, which decides what frees it and where it is counted.
typedef enum {
    USE_ARRAY,
    USE_WORKSPACE,
    USE_DEVICE,
    USE_DEVICE_V1, // on OpenCL: the user has the address of `memory`
    USE_SCOPED,
    USE_PINNED,
    USE_ADOPTED, // the user's own allocation
} Use;

typedef struct Buffer {
    Ring ring;    // among the live ones
    void *memory; // the backend's block
    size_t bytes;
    int device;
    atomic_int references; // by arrays; the user's lock is not one
    // Set while the user may write to the memory unseen. Nothing made from the buffer may then be
    // left pending, or share it.
    atomic_bool exposed;

    // The rest is the ledger's, and needs its lock.
    bool user_locked;
    bool known;    // the user has been given the pointer, so it can be looked up
    bool borrowed; // adopted by a call that may yet fail, and so not ours to free
    // Times that `references` has left 0, less those that it is known to have got back. Adoption
    // can add a reference just as another thread drops the last.
    int array_locks;
    int visits;  // calls that are using the user's pointer
    int sharers; // other libraries that use the memory, and keep it exposed: see sharing.h
    // For wrapped memory, which is never looked up, locked or freed: tells its owner of the end.
    void (*give_back)(void *owner);
    void *owner;
    Use use;
    size_t requested;
    const char *origin; // the call that made it
    const char *scope;
    Block *block;            // from the built-in manager,
    struct Manager *manager; // or a custom one, or neither if adopted
} Buffer;

// A buffer for `count` elements on call->device, with one reference; null on failure. Running out
// of memory may call the user's hook, which may release arrays.
Buffer *buffer_allocate_elements(Call *call, size_t count, size_t element_size);

// Bytes that are held until the call ends and left out of af_device_mem_info.
Buffer *buffer_workspace(Call *call, size_t bytes);

static inline Buffer *buffer_retain(Buffer *buffer) {
    atomic_fetch_add_explicit(&buffer->references, 1, memory_order_relaxed);
    return buffer;
}

void buffer_release(Buffer *buffer);

// Returns the device's cached memory to the system. Gives whether there may have been any.
bool memory_collect(int device);

// The same for the built-in manager alone.
bool memory_collect_built_in(int device);

// Collects, and if that leaves the device with nothing, clears its figures and gives true.
bool memory_vacate(int device);

// For a driver or library that has run out of memory: collects, and calls the user's hook. Gives
// whether it is worth trying again.
bool memory_relieve(int device);

// Whether a custom manager wants a pending expression that holds so many bytes to be evaluated.
bool memory_under_pressure(size_t bytes);

// Reads the environment, until that has once succeeded.
void memory_configure(Call *call);
