// Handles: checked values that stand for reference-counted objects.
//
// From the lowest bit up, a handle holds its backend, kind, slot and the slot's generation. So a
// null, junk, released or foreign one is recognised without touching freed memory.
#pragma once

#include <stdint.h>

#include "backend/common/runtime/call.h"
#include "base/shard.h"

// These fill the three bits that a handle has for its kind.
typedef enum {
    HANDLE_FEATURES,
    HANDLE_ARRAY,
    HANDLE_RANDOM_ENGINE,
    HANDLE_EVENT,
    HANDLE_MEMORY_MANAGER,
    HANDLE_KERNEL,
    HANDLE_SCOPE,
    HANDLE_PICTURE,
} HandleKind;

typedef struct Slot Slot;

// The slots that a shard has taken from a table, under that shard's lock.
typedef struct {
    alignas(CACHE_DISTANCE) uint32_t head; // the slot through which its rings go, or 0 at first
    uint32_t first_free;                   // 0 ends the list
    uint32_t live, watched;                // how many handles are
} SlotList;

// One for each kind. Its definition sets the members up to `lock`.
typedef struct {
    HandleKind kind;
    const char *noun;               // "an array"
    af_err invalid;                 // the error for a junk or released handle
    int slot_bits, generation_bits; // at most 25 together where a handle must fit in an int
    void (*retain)(void *object);
    void (*release)(void *object);
    SlotList *lists;     // one for each shard, where handles are made often; or null
    Lock lock;           // for growing
    atomic_uint used;    // slots that shards have taken
    Slot *chunks[32];    // each is twice as long as the one before, and never moves
    SlotList common;     // in place of `lists`
    atomic_uint watched; // how many handles are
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

// How many handles of all kinds are live, but for those that have been left uncounted.
size_t handle_count(void);

// For a handle that the user may be lent, and cannot release. Null is accepted.
void handle_leave_uncounted(HandleTable *table, const void *handle);

// Twins come from handle_twin. A family is a handle, its twins, their views, and so on.
typedef enum { RELATION_TWINS, RELATION_FAMILY } Relation;

// What is noted of a handle, by bit. Twins have the same marks.
typedef enum {
    MARK_VIEW = 1, // it came from handle_create_view, and has not been rebound
    MARK_LOCK = 2, // the user locked its object through it
} HandleMark;

// handle_create, in the family of `parent`.
void *handle_create_view(Call *call, HandleTable *table, void *object, const void *parent);

bool handle_has_mark(HandleTable *table, const void *handle, HandleMark mark);
void handle_set_mark(HandleTable *table, const void *handle, HandleMark mark, bool value);

// Whether the handle is no view, and has some in its family.
bool handle_is_parent(HandleTable *table, const void *handle);

// Points the handle at an object: together with its twins, or parting from them. Even if that is
// the object that it had, it parts from the rest of its family.
void handle_rebind(HandleTable *table, const void *handle, void *object, bool with_twins);

// handle_rebind with the twins, unless another thread has ended or rebound the handle since it
// stood for `old`.
void handle_replace(HandleTable *table, const void *handle, const void *old, void *object);

// handle_replace, except that the handle stays in its family.
void handle_move(HandleTable *table, const void *handle, const void *old, void *object);

// Lists the handle for handle_watched, with the twins that it has or will have.
void handle_watch(HandleTable *table, const void *handle);

typedef struct {
    void *handle, *object;
    HandleMark marks;
} Binding;

// Live handles. The list and their objects are held until the call ends.
typedef struct {
    Binding *at;
    size_t count;
    bool is_whole; // no handle was left unseen
} Bindings;

// Runs under the locks of the handles. An object that it turns down is never held, and so never
// looks shared to the thread that it belongs to.
typedef bool HandleFilter(void *object, const void *context);

// Those that are wanted among the `most` newest handles of each shard, the newest first. A handle
// is in the shard of its relatives, or else in that of the thread that made it.
Bindings handle_newest(Call *call, HandleTable *table, size_t most, HandleFilter *wanted,
                       const void *context);

// The same in this thread's shard alone, which disturbs no other.
Bindings handle_own_newest(Call *call, HandleTable *table, size_t most, HandleFilter *wanted,
                           const void *context);

// As handle_newest, among the watched handles. One that is not wanted is watched no more.
Bindings handle_watched(Call *call, HandleTable *table, size_t most, HandleFilter *wanted);

// The handle and its relatives.
Bindings handle_relatives(Call *call, HandleTable *table, const void *handle, Relation relation);
