// The tables behind handles.
#include "backend/common/runtime/handle.h"

#include <stdlib.h>

#include "backend/common/runtime/session.h"
#include "backend/interface/backend.h"
#include "base/link.h"
#include "base/selection.h"

enum { KIND_SHIFT = 3, SLOT_SHIFT = 6 };

struct Slot {
    void *object; // null while the slot is free
    uint32_t generation;
    uint32_t next, previous; // the ring of twins; `next` also chains the free slots
    uint32_t older, newer;   // the ring of live handles, through slot 0
};

static void *encode(const HandleTable *table, uint32_t slot) {
    uintptr_t position = (uintptr_t)table->slots[slot].generation << table->slot_bits | slot;
    return (void *)(position << SLOT_SHIFT | (uintptr_t)table->kind << KIND_SHIFT | backend_id);
}

static uint32_t slot_of(const HandleTable *table, const void *handle) {
    return (uint32_t)((uintptr_t)handle >> SLOT_SHIFT) & ((1U << table->slot_bits) - 1);
}

// The slot of a live handle, or 0. Needs the lock.
static uint32_t find(const HandleTable *table, const void *handle) {
    uint32_t slot = slot_of(table, handle);
    bool live =
        slot && slot <= table->used && table->slots[slot].object && encode(table, slot) == handle;
    return live ? slot : 0;
}

static void reject(Call *call, HandleTable *table, const void *handle, const char *name) {
    uintptr_t bits = (uintptr_t)handle;
    uintptr_t generation = bits >> (SLOT_SHIFT + table->slot_bits);
    int owner = backend_position(handle_backend(handle));
    bool well_formed = owner >= 0 && (bits >> KIND_SHIFT & 7) == table->kind && generation &&
                       generation >> table->generation_bits == 0;
    lock_acquire(&table->lock);
    uint32_t slot = slot_of(table, handle);
    bool released = slot && slot <= table->used && generation < table->slots[slot].generation;
    lock_release(&table->lock);

    CHECK(call, handle, AF_ERR_ARG, "%s is null; it must be %s", name, table->noun);
    CHECK(call, !well_formed || handle_backend(handle) == backend_id, AF_ERR_ARR_BKND_MISMATCH,
          "%s belongs to the %s backend, but the active one is %s", name,
          backend_names[owner].title, backend_title());
    CHECK(call, !well_formed || !released, table->invalid, "%s has already been released", name);
    call_fail(call, table->invalid, "%s (%p) is not %s", name, handle, table->noun);
}

// A slot that holds `object` in a ring of its own, or 0 when none can be had. Needs the lock.
static uint32_t claim(HandleTable *table, void *object) {
    uint32_t slot = table->first_free;
    if (slot) {
        table->first_free = table->slots[slot].next;
    } else {
        if (table->used + 1 >= table->capacity) {
            uint32_t capacity = table->capacity ? 2 * table->capacity : 256;
            if (capacity > 1U << table->slot_bits) return 0;
            Slot *slots = realloc(table->slots, capacity * sizeof *slots);
            if (!slots) return 0;
            if (!table->used) slots[0] = (Slot){0};
            table->slots = slots;
            table->capacity = capacity;
        }
        slot = ++table->used;
        table->slots[slot].generation = 1;
    }
    table->retain(object);
    Slot *slots = table->slots;
    slots[slot] = (Slot){object, slots[slot].generation, slot, slot, .older = slots[0].older};
    slots[slots[slot].older].newer = slots[0].older = slot;
    return slot;
}

static void leave_ring(Slot *slots, uint32_t slot) {
    slots[slots[slot].next].previous = slots[slot].previous;
    slots[slots[slot].previous].next = slots[slot].next;
    slots[slot].next = slots[slot].previous = slot;
}

void *handle_create(Call *call, HandleTable *table, void *object) {
    if (call->error) return NULL;
    lock_acquire(&table->lock);
    uint32_t slot = claim(table, object);
    void *handle = slot ? encode(table, slot) : NULL;
    lock_release(&table->lock);
    return call_allocated(call, handle);
}

void *handle_find(HandleTable *table, const void *handle) {
    lock_acquire(&table->lock);
    uint32_t slot = find(table, handle);
    void *object = slot ? table->slots[slot].object : NULL;
    if (object) table->retain(object);
    lock_release(&table->lock);
    return object;
}

void *handle_object(Call *call, HandleTable *table, const void *handle, const char *name) {
    if (call->error) return NULL;
    void *object = handle_find(table, handle);
    if (!object) reject(call, table, handle, name);
    return object && call_own(call, object, table->release) ? object : NULL;
}

void handle_destroy(Call *call, HandleTable *table, const void *handle, const char *name) {
    if (!handle) return;
    void *object = NULL;
    lock_acquire(&table->lock);
    uint32_t slot = find(table, handle);
    if (slot) {
        Slot *entry = &table->slots[slot];
        object = entry->object;
        leave_ring(table->slots, slot);
        table->slots[entry->older].newer = entry->newer;
        table->slots[entry->newer].older = entry->older;
        uint32_t generation = (entry->generation + 1) & ((1U << table->generation_bits) - 1);
        *entry = (Slot){.generation = generation ? generation : 1, .next = table->first_free};
        table->first_free = slot;
    }
    lock_release(&table->lock);
    if (object) table->release(object);
    else reject(call, table, handle, name);
}

void *handle_twin(Call *call, HandleTable *table, const void *handle, const char *name) {
    if (call->error) return NULL;
    lock_acquire(&table->lock);
    uint32_t original = find(table, handle);
    uint32_t slot = original ? claim(table, table->slots[original].object) : 0;
    void *twin = slot ? encode(table, slot) : NULL;
    if (slot) {
        Slot *slots = table->slots;
        slots[slot].previous = original;
        slots[slot].next = slots[original].next;
        slots[slots[slot].next].previous = slots[original].next = slot;
    }
    lock_release(&table->lock);
    if (!original) reject(call, table, handle, name);
    return call_allocated(call, twin);
}

int handle_twin_count(HandleTable *table, const void *handle) {
    lock_acquire(&table->lock);
    uint32_t first = find(table, handle);
    int count = first != 0;
    for (uint32_t slot = first; first && (slot = table->slots[slot].next) != first;) count++;
    lock_release(&table->lock);
    return count;
}

// `expected` is what the handle must stand for, or null for anything.
static void rebind(HandleTable *table, const void *handle, const void *expected, void *object,
                   bool with_twins) {
    lock_acquire(&table->lock);
    uint32_t slot = find(table, handle);
    void *old = slot ? table->slots[slot].object : NULL;
    int count = 0;
    if (slot && old != object && (!expected || old == expected)) {
        if (!with_twins) leave_ring(table->slots, slot);
        for (; table->slots[slot].object != object; slot = table->slots[slot].next, count++) {
            table->retain(object);
            table->slots[slot].object = object;
        }
    }
    lock_release(&table->lock);
    while (count-- > 0) table->release(old);
}

void handle_rebind(HandleTable *table, const void *handle, void *object, bool with_twins) {
    rebind(table, handle, NULL, object, with_twins);
}

void handle_replace(HandleTable *table, const void *handle, const void *old, void *object) {
    rebind(table, handle, old, object, true);
}

Binding *handle_newest(Call *call, HandleTable *table, size_t most, size_t *count) {
    *count = 0;
    lock_acquire(&table->lock);
    most = MINIMUM(most, table->used);
    Binding *bindings = call_scratch(call, most * sizeof *bindings);
    for (uint32_t slot = 0; bindings && *count < most && (slot = table->slots[slot].older);) {
        void *object = table->slots[slot].object;
        table->retain(object);
        if (!call_own(call, object, table->release)) break;
        bindings[(*count)++] = (Binding){encode(table, slot), object};
    }
    lock_release(&table->lock);
    return bindings;
}
