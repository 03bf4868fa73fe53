// Keeping each thread's owners in order, and the handles that they own.
#include "backend/common/array/owners.h"

#include <stdlib.h>

#include "backend/common/array/handles.h"
#include "backend/common/runtime/observe.h"
#include "base/lock.h"

enum { SHELVES = 64, FIRST_SWEEP = 1024 };

// The owners of some threads, oldest first, and the lock for all that is in them. An owner may
// outlive its thread.
typedef struct {
    _Alignas(128) Lock lock;
    Ring owners;
} Shelf;

static Shelf shelves[SHELVES];
static _Thread_local unsigned long own_thread; // a number that no other has had, or 0

static Shelf *enter_shelf(unsigned long thread) {
    Shelf *shelf = &shelves[thread % SHELVES];
    lock_acquire(&shelf->lock);
    if (!shelf->owners.next) ring_start(&shelf->owners);
    return shelf;
}

// The thread's latest owner before the link, or null.
static Owner *owner_before(Shelf *shelf, Ring *link, unsigned long thread) {
    do link = link->previous;
    while (link != &shelf->owners && ((Owner *)link)->thread != thread);
    return link == &shelf->owners ? NULL : (Owner *)link;
}

bool owner_start(Owner *owner) {
    static _Atomic unsigned long threads;
    if (!own_thread) own_thread = ++threads;
    if (!handles_are_observed) handles_are_observed = true;
    unsigned long before = 0;
    Shelf *shelf = enter_shelf(own_thread);
    if (atomic_compare_exchange_strong(&owner->thread, &before, own_thread))
        ring_append(&shelf->owners, &owner->link);
    lock_release(&shelf->lock);
    return !before || before == own_thread;
}

void owner_end(Call *call, Owner *owner) {
    unsigned long thread = 0;
    if (atomic_compare_exchange_strong(&owner->thread, &thread, -1UL)) return;
    Shelf *shelf = enter_shelf(thread);
    PointerMap handles = owner->handles;
    owner->handles = (PointerMap){0};
    ring_remove(&owner->link);
    lock_release(&shelf->lock);
    for (size_t i = 0; i < handles.capacity; i++) {
        const void *handle = handles.entries[i].key;
        if (handle && array_handle_is_live(handle))
            handle_destroy(call, &array_handles, handle, "an array");
    }
    free(handles.entries);
}

// Gives false when memory ran out. Sweeps keep a long-lived owner as small as what is live.
static bool add(Owner *owner, af_array handle) {
    PointerMap *handles = &owner->handles;
    if (handles->count >= MAXIMUM(owner->sweep_at, FIRST_SWEEP)) {
        // A removal may move another entry to the same place.
        for (size_t i = 0; i < handles->capacity;) {
            const void *old = handles->entries[i].key;
            if (old && !array_handle_is_live(old)) pointer_map_remove(handles, old);
            else i++;
        }
        owner->sweep_at = 2 * handles->count;
    }
    return pointer_map_put(handles, handle, owner);
}

void owner_adopt(Call *call, af_array handle) {
    if (!own_thread) return;
    Shelf *shelf = enter_shelf(own_thread);
    Owner *owner = owner_before(shelf, &shelf->owners, own_thread);
    CHECK(call, !owner || add(owner, handle), AF_ERR_NO_MEM, "out of host memory");
    lock_release(&shelf->lock);
}

void owner_pass_on(Call *call, Owner *owner, af_array handle) {
    unsigned long thread = owner->thread;
    Shelf *shelf = enter_shelf(thread);
    if (thread && pointer_map_get(&owner->handles, handle)) {
        Owner *outer = owner_before(shelf, &owner->link, thread);
        if (REQUIRE(call, !outer || add(outer, handle), AF_ERR_NO_MEM, "out of host memory"))
            pointer_map_remove(&owner->handles, handle);
    }
    lock_release(&shelf->lock);
}

void owner_give_up(const void *handle) {
    if (!own_thread) return;
    Shelf *shelf = enter_shelf(own_thread);
    Owner *owner = owner_before(shelf, &shelf->owners, own_thread);
    while (owner && !pointer_map_remove(&owner->handles, handle))
        owner = owner_before(shelf, &owner->link, own_thread);
    lock_release(&shelf->lock);
}
