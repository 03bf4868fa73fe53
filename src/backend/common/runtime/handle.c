// The tables behind handles.
#include "backend/common/runtime/handle.h"

#include <stdlib.h>

#include "backend/common/runtime/observe.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/backend.h"
#include "base/link.h"
#include "base/selection.h"

enum { KIND_SHIFT = 3, SLOT_SHIFT = 6 };

// A slot is in a ring with each kind of relative, and in two that go through slot 0, the newest
// first: those of all live handles and of the watched ones. Outside a ring it is its own neighbour.
enum { TWINS = RELATION_TWINS, FAMILY = RELATION_FAMILY, LIVE, WATCHED, RINGS };

struct Slot {
    void *object; // null while the slot is free
    uint32_t generation;
    HandleMark marks;
    uint32_t next[RINGS], previous[RINGS]; // next[LIVE] also chains the free slots
};

#define EACH_IN_RING(slot, slots, ring, first)                                                     \
    for (uint32_t slot = (first); slot;                                                            \
         slot = (slots)[slot].next[ring] == (first) ? 0 : (slots)[slot].next[ring])

static inline void join(Slot *slots, int ring, uint32_t slot, uint32_t after) {
    uint32_t next = slots[after].next[ring];
    slots[slot].previous[ring] = after;
    slots[slot].next[ring] = next;
    slots[next].previous[ring] = slots[after].next[ring] = slot;
}

// Gives whether it was in the ring.
static inline bool leave(Slot *slots, int ring, uint32_t slot) {
    uint32_t next = slots[slot].next[ring], previous = slots[slot].previous[ring];
    if (next == slot) return false;
    slots[next].previous[ring] = previous;
    slots[previous].next[ring] = next;
    slots[slot].next[ring] = slots[slot].previous[ring] = slot;
    return true;
}

static void watch(HandleTable *table, uint32_t slot) {
    if (table->slots[slot].next[WATCHED] != slot) return;
    join(table->slots, WATCHED, slot, 0);
    table->watched++;
}

static inline void unwatch(HandleTable *table, uint32_t slot) {
    if (UNLIKELY(leave(table->slots, WATCHED, slot))) table->watched--;
}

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

// A slot that holds `object` and has no relatives, or 0 when none can be had. Needs the lock.
static uint32_t claim(HandleTable *table, void *object) {
    uint32_t slot = table->first_free;
    if (slot) {
        table->first_free = table->slots[slot].next[LIVE];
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
        table->slots[slot] = (Slot){NULL, 1, 0, {slot, slot, slot, slot}, {slot, slot, slot, slot}};
    }
    table->retain(object);
    table->slots[slot].object = object;
    join(table->slots, LIVE, slot, 0);
    return slot;
}

void *handle_create(Call *call, HandleTable *table, void *object) {
    if (call->error) return NULL;
    lock_acquire(&table->lock);
    uint32_t slot = claim(table, object);
    void *handle = slot ? encode(table, slot) : NULL;
    lock_release(&table->lock);
    return handle_was_made(call, table, call_allocated(call, handle));
}

void *handle_create_view(Call *call, HandleTable *table, void *object, const void *parent) {
    if (call->error) return NULL;
    lock_acquire(&table->lock);
    uint32_t slot = claim(table, object), relative = find(table, parent);
    void *handle = slot ? encode(table, slot) : NULL;
    if (slot) table->slots[slot].marks = MARK_VIEW;
    if (slot && relative) join(table->slots, FAMILY, slot, relative);
    lock_release(&table->lock);
    return handle_was_made(call, table, call_allocated(call, handle));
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
        leave(table->slots, TWINS, slot);
        leave(table->slots, FAMILY, slot);
        leave(table->slots, LIVE, slot);
        unwatch(table, slot);
        uint32_t generation = (entry->generation + 1) & ((1U << table->generation_bits) - 1);
        entry->object = NULL;
        entry->generation = generation ? generation : 1;
        entry->marks = 0;
        entry->next[LIVE] = table->first_free;
        table->first_free = slot;
    }
    lock_release(&table->lock);
    if (object) handle_was_ended(handle);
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
        slots[slot].marks = slots[original].marks;
        join(slots, TWINS, slot, original);
        join(slots, FAMILY, slot, original);
        if (slots[original].next[WATCHED] != original) watch(table, slot);
    }
    lock_release(&table->lock);
    if (!original) reject(call, table, handle, name);
    return handle_was_made(call, table, call_allocated(call, twin));
}

int handle_twin_count(HandleTable *table, const void *handle) {
    lock_acquire(&table->lock);
    uint32_t first = find(table, handle);
    int count = 0;
    EACH_IN_RING (slot, table->slots, TWINS, first) count++;
    lock_release(&table->lock);
    return count;
}

bool handle_has_mark(HandleTable *table, const void *handle, HandleMark mark) {
    lock_acquire(&table->lock);
    uint32_t slot = find(table, handle);
    bool has = slot && table->slots[slot].marks & mark;
    lock_release(&table->lock);
    return has;
}

void handle_set_mark(HandleTable *table, const void *handle, HandleMark mark, bool value) {
    lock_acquire(&table->lock);
    uint32_t first = find(table, handle);
    Slot *slots = table->slots;
    EACH_IN_RING (slot, slots, TWINS, first)
        slots[slot].marks = value ? slots[slot].marks | mark : slots[slot].marks & ~mark;
    lock_release(&table->lock);
}

bool handle_is_parent(HandleTable *table, const void *handle) {
    lock_acquire(&table->lock);
    uint32_t first = find(table, handle);
    bool is_parent = false;
    EACH_IN_RING (slot, table->slots, FAMILY, first) {
        if (!(table->slots[slot].marks & MARK_VIEW)) continue;
        is_parent = slot != first;
        break;
    }
    lock_release(&table->lock);
    return is_parent;
}

void handle_watch(HandleTable *table, const void *handle) {
    lock_acquire(&table->lock);
    uint32_t first = find(table, handle);
    EACH_IN_RING (slot, table->slots, TWINS, first) watch(table, slot);
    lock_release(&table->lock);
}

typedef enum { GOES_ALONE, GOES_WITH_TWINS, STAYS_IN_FAMILY } Parting;

// `expected` is what the handle must stand for, or null for anything.
static void rebind(HandleTable *table, const void *handle, const void *expected, void *object,
                   Parting parting) {
    lock_acquire(&table->lock);
    uint32_t first = find(table, handle);
    Slot *slots = table->slots;
    void *old = first ? slots[first].object : NULL;
    int count = 0;
    if (expected && old != expected) first = 0;
    if (first && parting == GOES_ALONE && old != object) leave(slots, TWINS, first);
    EACH_IN_RING (slot, slots, TWINS, first) {
        if (parting != STAYS_IN_FAMILY) {
            slots[slot].marks &= ~MARK_VIEW;
            leave(slots, FAMILY, slot);
            if (slot != first) join(slots, FAMILY, slot, first);
        }
        if (old == object) continue;
        table->retain(object);
        slots[slot].object = object;
        slots[slot].marks &= ~MARK_LOCK;
        count++;
    }
    lock_release(&table->lock);
    while (count-- > 0) table->release(old);
}

void handle_rebind(HandleTable *table, const void *handle, void *object, bool with_twins) {
    rebind(table, handle, NULL, object, with_twins ? GOES_WITH_TWINS : GOES_ALONE);
}

void handle_replace(HandleTable *table, const void *handle, const void *old, void *object) {
    rebind(table, handle, old, object, GOES_WITH_TWINS);
}

void handle_move(HandleTable *table, const void *handle, const void *old, void *object) {
    rebind(table, handle, old, object, STAYS_IN_FAMILY);
}

// Listing

typedef struct {
    const HandleTable *table;
    size_t count;
    Binding at[];
} List;

static void release_list(void *object) {
    List *list = object;
    for (size_t i = 0; i < list->count; i++) list->table->release(list->at[i].object);
    free(list);
}

// Needs the lock, like list_add.
static List *list_start(Call *call, const HandleTable *table, size_t room) {
    List *list = call->error ? NULL : malloc(sizeof *list + room * sizeof(Binding));
    if (list) *list = (List){table, 0};
    return list;
}

static void list_add(List *list, uint32_t slot) {
    const Slot *entry = &list->table->slots[slot];
    list->table->retain(entry->object);
    list->at[list->count++] = (Binding){encode(list->table, slot), entry->object, entry->marks};
}

static Bindings list_finish(Call *call, List *list, bool is_whole) {
    if (!call_allocated(call, list) || !call_own(call, list, release_list))
        return (Bindings){NULL, 0, true};
    return (Bindings){list->at, list->count, is_whole};
}

static Bindings list_newest(Call *call, HandleTable *table, int ring, size_t most,
                            HandleFilter *wanted, const void *context) {
    lock_acquire(&table->lock);
    most = MINIMUM(most, ring == LIVE ? table->used : table->watched);
    List *list = list_start(call, table, most);
    uint32_t next = most ? table->slots[0].next[ring] : 0;
    for (; list && next && most; most--) {
        uint32_t slot = next;
        next = table->slots[slot].next[ring];
        if (wanted(table->slots[slot].object, context)) list_add(list, slot);
        else if (ring == WATCHED) unwatch(table, slot);
    }
    lock_release(&table->lock);
    return list_finish(call, list, !next);
}

Bindings handle_newest(Call *call, HandleTable *table, size_t most, HandleFilter *wanted,
                       const void *context) {
    return list_newest(call, table, LIVE, most, wanted, context);
}

Bindings handle_watched(Call *call, HandleTable *table, size_t most, HandleFilter *wanted) {
    return list_newest(call, table, WATCHED, most, wanted, NULL);
}

Bindings handle_relatives(Call *call, HandleTable *table, const void *handle, Relation relation) {
    lock_acquire(&table->lock);
    uint32_t first = find(table, handle);
    size_t count = 0;
    EACH_IN_RING (slot, table->slots, relation, first) count++;
    List *list = list_start(call, table, count);
    if (!list) first = 0;
    EACH_IN_RING (slot, table->slots, relation, first) list_add(list, slot);
    lock_release(&table->lock);
    return list_finish(call, list, true);
}
