// Handles: checked values that stand for reference-counted objects.
//
// From the lowest bit up, a handle holds its backend, kind, slot and the slot's generation. So a
// null, junk, released or foreign one is recognised without touching freed memory.
#pragma once

#include <stdint.h>

#include "backend/common/runtime/call.h"
#include "base/lock.h"

typedef enum {
    HANDLE_ARRAY = 1,
    HANDLE_RANDOM_ENGINE,
    HANDLE_EVENT,
    HANDLE_MEMORY_MANAGER,
    HANDLE_KERNEL,
    HANDLE_SCOPE,
    HANDLE_PICTURE,
} HandleKind;

typedef struct Slot Slot;

// One for each kind. Its definition sets the members up to `lock`.
typedef struct {
    HandleKind kind;
    const char *noun;               // "an array"
    af_err invalid;                 // the error for a junk or released handle
    int slot_bits, generation_bits; // at most 25 together where a handle must fit in an int
    void (*retain)(void *object);
    void (*release)(void *object);
    Lock lock;
    Slot *slots;
    uint32_t capacity, used, first_free; // slot 0 is never used, and ends the free list
} HandleTable;

// A new handle with a reference of its own to `object`; null on failure.
void *handle_create(Call *call, HandleTable *table, void *object);

// The handle's object, held until the call ends; null on failure. `name` is the argument's.
void *handle_object(Call *call, HandleTable *table, const void *handle, const char *name);

// The object with a reference for the caller, or null, and no error, if the handle is not live.
void *handle_find(HandleTable *table, const void *handle);

// Ends a handle, even in a call that has failed. Null is accepted.
void handle_destroy(Call *call, HandleTable *table, const void *handle, const char *name);

// A new handle to the same object that is the twin of `handle`, and of its twins.
void *handle_twin(Call *call, HandleTable *table, const void *handle, const char *name);

// How many handles the set of twins has, this one included.
int handle_twin_count(HandleTable *table, const void *handle);

// Points the handle at another object: together with its twins, or parting from them.
void handle_rebind(HandleTable *table, const void *handle, void *object, bool with_twins);

// handle_rebind with the twins, unless another thread has ended or rebound the handle since it
// stood for `old`.
void handle_replace(HandleTable *table, const void *handle, const void *old, void *object);

typedef struct {
    void *handle, *object;
} Binding;

// Up to `most` live handles, the newest first. Their objects are held until the call ends.
Binding *handle_newest(Call *call, HandleTable *table, size_t most, size_t *count);
