// The tables behind handles.
//
// A slot belongs for good to one shard, as do its relatives, and changes only under that shard's
// lock. Other threads read its object under its latch instead, so they do not disturb the owner.
#include "backend/common/runtime/handle.h"

#include <stdlib.h>

#include "backend/common/runtime/observe.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/backend.h"
#include "base/link.h"
#include "base/selection.h"

enum { KIND_SHIFT = 3, SLOT_SHIFT = 6 };

// Shards take slots in batches, and a table's first chunk is one.
enum { BATCH_BITS = 6, BATCH = 1 << BATCH_BITS };

// A slot is in a ring with each kind of relative, and in two that go through its list's head, the
// newest first: those of all live handles and of the watched ones. Outside a ring it is its own
// neighbour.
enum { TWINS = RELATION_TWINS, FAMILY = RELATION_FAMILY, LIVE, WATCHED, RINGS };

struct Slot {
    alignas(64) Lock latch; // for `object` while the handle lives, and for `generation`
    _Atomic(void *) object; // null while the slot is free
    uint32_t generation;
    uint8_t shard, marks;
    bool is_uncounted;
    uint32_t next[RINGS], previous[RINGS]; // next[LIVE] also chains the free slots
};

// Live handles in all tables, under each shard's lock.
static struct { alignas(CACHE_DISTANCE) size_t count; } counted[SHARDS];

// Slots

// The numbers start at BATCH, so a number's highest bit is its chunk.
static inline int chunk_of(uint32_t slot) { return 31 ^ __builtin_clz(slot); }

static inline Slot *at(const HandleTable *table, uint32_t slot) {
    return &table->chunks[chunk_of(slot)][slot ^ 1U << chunk_of(slot)];
}

static inline void *object_in(const Slot *entry) {
    return atomic_load_explicit(&entry->object, memory_order_acquire);
}

static inline SlotList *list_of(HandleTable *table, int shard) {
    return table->lists ? &table->lists[shard] : &table->common;
}

#define EACH_IN_RING(slot, table, ring, first)                                                     \
    for (uint32_t slot = (first); slot;                                                            \
         slot = at(table, slot)->next[ring] == (first) ? 0 : at(table, slot)->next[ring])

static inline void join(HandleTable *table, int ring, uint32_t slot, uint32_t after) {
    Slot *entry = at(table, slot), *before = at(table, after);
    uint32_t next = before->next[ring];
    entry->previous[ring] = after;
    entry->next[ring] = next;
    at(table, next)->previous[ring] = before->next[ring] = slot;
}

// Gives whether it was in the ring.
static inline bool leave(HandleTable *table, int ring, uint32_t slot) {
    Slot *entry = at(table, slot);
    uint32_t next = entry->next[ring], previous = entry->previous[ring];
    if (next == slot) return false;
    at(table, next)->previous[ring] = previous;
    at(table, previous)->next[ring] = next;
    entry->next[ring] = entry->previous[ring] = slot;
    return true;
}

static void watch(HandleTable *table, uint32_t slot) {
    if (at(table, slot)->next[WATCHED] != slot) return;
    SlotList *list = list_of(table, at(table, slot)->shard);
    join(table, WATCHED, slot, list->head);
    list->watched++, table->watched++;
}

static inline void unwatch(HandleTable *table, uint32_t slot) {
    if (UNLIKELY(leave(table, WATCHED, slot)))
        list_of(table, at(table, slot)->shard)->watched--, table->watched--;
}

// Gives the shard more free slots, if any can be had. Needs its lock.
__attribute__((noinline)) static bool take_batch(HandleTable *table, int shard) {
    SlotList *list = list_of(table, shard);
    lock_acquire(&table->lock);
    uint32_t first = BATCH + table->used;
    Slot **chunk = &table->chunks[chunk_of(first)];
    if (!*chunk && first >> table->slot_bits == 0)
        *chunk = aligned_alloc(CACHE_DISTANCE, first * sizeof(Slot));
    bool has_room = *chunk;
    for (uint32_t slot = first + BATCH - 1; has_room && slot >= first; slot--) {
        Slot *entry = at(table, slot);
        *entry = (Slot){.generation = 1, .shard = (uint8_t)shard};
        for (int ring = 0; ring < RINGS; ring++) entry->next[ring] = entry->previous[ring] = slot;
        if (!list->head) {
            list->head = slot;
        } else {
            entry->next[LIVE] = list->first_free;
            list->first_free = slot;
        }
    }
    if (has_room) table->used += BATCH;
    lock_release(&table->lock);
    return has_room;
}

// A slot that holds `object` and has no relatives, or 0 when none can be had. Needs the lock.
static inline uint32_t claim(HandleTable *table, int shard, void *object) {
    SlotList *list = list_of(table, shard);
    if (UNLIKELY(!list->first_free) && !take_batch(table, shard)) return 0;
    uint32_t slot = list->first_free;
    Slot *entry = at(table, slot);
    list->first_free = entry->next[LIVE];
    list->live++, counted[shard].count++;
    table->retain(object);
    atomic_store_explicit(&entry->object, object, memory_order_release);
    join(table, LIVE, slot, list->head);
    return slot;
}

// Handles

static inline void *encode(const HandleTable *table, uint32_t slot) {
    uintptr_t position = (uintptr_t)at(table, slot)->generation << table->slot_bits | slot;
    return (void *)(position << SLOT_SHIFT | (uintptr_t)table->kind << KIND_SHIFT | backend_id);
}

// The slot that the handle names, or 0 if the table has no such.
static inline uint32_t slot_of(const HandleTable *table, const void *handle) {
    uint32_t slot = (uint32_t)((uintptr_t)handle >> SLOT_SHIFT) & ((1U << table->slot_bits) - 1);
    return slot - BATCH < atomic_load_explicit(&table->used, memory_order_acquire) ? slot : 0;
}

// Needs the slot's latch, or its shard's lock.
static inline bool is_live(const HandleTable *table, uint32_t slot, const void *handle) {
    return slot && encode(table, slot) == handle && object_in(at(table, slot));
}

// Where this thread's new handles go.
static inline int own_shard(const HandleTable *table) {
    return table->lists ? shard_mine() : COMMON_SHARD;
}

typedef struct {
    uint32_t slot; // 0 unless the handle is live
    int shard;
    Lock *lock; // to be released
} Found;

// Takes the lock of the handle's shard.
static inline Found find(HandleTable *table, const void *handle) {
    uint32_t slot = slot_of(table, handle);
    int shard = slot ? at(table, slot)->shard : own_shard(table);
    Lock *lock = shard_acquire(shard, SHARD_HANDLES);
    return (Found){is_live(table, slot, handle) ? slot : 0, shard, lock};
}

static void reject(Call *call, HandleTable *table, const void *handle, const char *name) {
    uintptr_t bits = (uintptr_t)handle;
    uintptr_t generation = bits >> (SLOT_SHIFT + table->slot_bits);
    int owner = backend_position(handle_backend(handle));
    bool well_formed = owner >= 0 && (bits >> KIND_SHIFT & 7) == table->kind && generation &&
                       generation >> table->generation_bits == 0;
    uint32_t slot = slot_of(table, handle);
    Lock *lock = shard_acquire(slot ? at(table, slot)->shard : COMMON_SHARD, SHARD_HANDLES);
    bool released = slot && generation < at(table, slot)->generation;
    lock_release(lock);

    CHECK(call, handle, AF_ERR_ARG, "%s is null; it must be %s", name, table->noun);
    CHECK(call, !well_formed || handle_backend(handle) == backend_id, AF_ERR_ARR_BKND_MISMATCH,
          "%s belongs to the %s backend, but the active one is %s", name,
          backend_names[owner].title, backend_title());
    CHECK(call, !well_formed || !released, table->invalid, "%s has already been released", name);
    call_fail(call, table->invalid, "%s (%p) is not %s", name, handle, table->noun);
}

void *handle_create(Call *call, HandleTable *table, void *object) {
    if (call->error) return NULL;
    int shard = own_shard(table);
    Lock *lock = shard_acquire(shard, SHARD_HANDLES);
    uint32_t slot = claim(table, shard, object);
    void *handle = slot ? encode(table, slot) : NULL;
    lock_release(lock);
    return handle_was_made(call, table, call_allocated(call, handle));
}

void *handle_create_view(Call *call, HandleTable *table, void *object, const void *parent) {
    if (call->error) return NULL;
    Found relative = find(table, parent);
    uint32_t slot = claim(table, relative.shard, object);
    void *handle = slot ? encode(table, slot) : NULL;
    if (slot) at(table, slot)->marks = MARK_VIEW;
    if (slot && relative.slot) join(table, FAMILY, slot, relative.slot);
    lock_release(relative.lock);
    return handle_was_made(call, table, call_allocated(call, handle));
}

void *handle_find(HandleTable *table, const void *handle) {
    uint32_t slot = slot_of(table, handle);
    if (!slot) return NULL;
    Slot *entry = at(table, slot);
    int mine = shard_mine();
    Lock *lock = shard_acquire_mine(mine, SHARD_HANDLES);
    bool is_foreign = entry->shard != mine;
    if (is_foreign) latch_acquire(&entry->latch);
    void *object = encode(table, slot) == handle ? object_in(entry) : NULL;
    if (object) table->retain(object);
    if (is_foreign) lock_release(&entry->latch);
    lock_release(lock);
    return object;
}

void *handle_object(Call *call, HandleTable *table, const void *handle, const char *name) {
    if (call->error) return NULL;
    void *object = handle_find(table, handle);
    if (!object) reject(call, table, handle, name);
    return object && call_own(call, object, table->release) ? object : NULL;
}

// Frees a live handle's slot, and gives the reference that it had.
static inline void *vacate(HandleTable *table, uint32_t slot) {
    Slot *entry = at(table, slot);
    SlotList *list = list_of(table, entry->shard);
    void *object = object_in(entry);
    uint32_t generation = (entry->generation + 1) & ((1U << table->generation_bits) - 1);
    latch_acquire(&entry->latch);
    atomic_store_explicit(&entry->object, NULL, memory_order_relaxed);
    entry->generation = generation ? generation : 1;
    lock_release(&entry->latch);
    leave(table, TWINS, slot);
    leave(table, FAMILY, slot);
    leave(table, LIVE, slot);
    unwatch(table, slot);
    list->live--, counted[entry->shard].count -= !entry->is_uncounted;
    entry->marks = 0;
    entry->is_uncounted = false;
    entry->next[LIVE] = list->first_free;
    list->first_free = slot;
    return object;
}

void handle_destroy(Call *call, HandleTable *table, const void *handle, const char *name) {
    if (!handle) return;
    Found found = find(table, handle);
    void *object = found.slot ? vacate(table, found.slot) : NULL;
    lock_release(found.lock);
    if (object) handle_was_ended(handle);
    if (object) table->release(object);
    else reject(call, table, handle, name);
}

void *handle_twin(Call *call, HandleTable *table, const void *handle, const char *name) {
    if (call->error) return NULL;
    Found found = find(table, handle);
    uint32_t original = found.slot;
    uint32_t slot = original ? claim(table, found.shard, object_in(at(table, original))) : 0;
    void *twin = slot ? encode(table, slot) : NULL;
    if (slot) {
        at(table, slot)->marks = at(table, original)->marks;
        join(table, TWINS, slot, original);
        join(table, FAMILY, slot, original);
        if (at(table, original)->next[WATCHED] != original) watch(table, slot);
    }
    lock_release(found.lock);
    if (!original) reject(call, table, handle, name);
    return handle_was_made(call, table, call_allocated(call, twin));
}

int handle_twin_count(HandleTable *table, const void *handle) {
    Found found = find(table, handle);
    int count = 0;
    EACH_IN_RING (slot, table, TWINS, found.slot) count++;
    lock_release(found.lock);
    return count;
}

bool handle_has_mark(HandleTable *table, const void *handle, HandleMark mark) {
    Found found = find(table, handle);
    bool has = found.slot && at(table, found.slot)->marks & mark;
    lock_release(found.lock);
    return has;
}

void handle_set_mark(HandleTable *table, const void *handle, HandleMark mark, bool value) {
    Found found = find(table, handle);
    EACH_IN_RING (slot, table, TWINS, found.slot) {
        uint8_t *marks = &at(table, slot)->marks;
        *marks = (uint8_t)(value ? *marks | mark : *marks & ~mark);
    }
    lock_release(found.lock);
}

bool handle_is_parent(HandleTable *table, const void *handle) {
    Found found = find(table, handle);
    bool is_parent = false;
    EACH_IN_RING (slot, table, FAMILY, found.slot) {
        if (!(at(table, slot)->marks & MARK_VIEW)) continue;
        is_parent = slot != found.slot;
        break;
    }
    lock_release(found.lock);
    return is_parent;
}

void handle_watch(HandleTable *table, const void *handle) {
    Found found = find(table, handle);
    EACH_IN_RING (slot, table, TWINS, found.slot) watch(table, slot);
    lock_release(found.lock);
}

void handle_leave_uncounted(HandleTable *table, const void *handle) {
    Found found = find(table, handle);
    if (found.slot) {
        at(table, found.slot)->is_uncounted = true;
        counted[found.shard].count--;
    }
    lock_release(found.lock);
    observe_lent(handle);
}

typedef enum { GOES_ALONE, GOES_WITH_TWINS, STAYS_IN_FAMILY } Parting;

// `expected` is what the handle must stand for, or null for anything.
static void rebind(HandleTable *table, const void *handle, const void *expected, void *object,
                   Parting parting) {
    Found found = find(table, handle);
    uint32_t first = found.slot;
    void *old = first ? object_in(at(table, first)) : NULL;
    int count = 0;
    if (expected && old != expected) first = 0;
    if (first && parting == GOES_ALONE && old != object) leave(table, TWINS, first);
    EACH_IN_RING (slot, table, TWINS, first) {
        Slot *entry = at(table, slot);
        if (parting != STAYS_IN_FAMILY) {
            entry->marks &= ~MARK_VIEW;
            leave(table, FAMILY, slot);
            if (slot != first) join(table, FAMILY, slot, first);
        }
        if (old == object) continue;
        table->retain(object);
        latch_acquire(&entry->latch);
        atomic_store_explicit(&entry->object, object, memory_order_relaxed);
        lock_release(&entry->latch);
        entry->marks &= ~MARK_LOCK;
        count++;
    }
    lock_release(found.lock);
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

// The locks of a run of shards, which are taken in order.
typedef struct {
    int first, end;
    Lock *locks[SHARDS];
} Run;

static void acquire_run(Run *run, int first, bool goes_to_last) {
    run->first = run->end = first;
    do {
        run->locks[run->end] = shard_acquire(run->end, SHARD_HANDLES);
    } while (++run->end < shard_count() && goes_to_last);
}

static void release_run(const Run *run) {
    for (int shard = run->first; shard < run->end; shard++) lock_release(run->locks[shard]);
}

size_t handle_count(void) {
    Run run;
    acquire_run(&run, 0, true);
    size_t count = 0;
    for (int shard = 0; shard < run.end; shard++) count += counted[shard].count;
    release_run(&run);
    return count;
}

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

static List *list_start(Call *call, const HandleTable *table, size_t room) {
    List *list = call->error ? NULL : malloc(sizeof *list + room * sizeof(Binding));
    if (list) *list = (List){table, 0};
    return list;
}

// Needs the lock of the slot's shard.
static void list_add(List *list, uint32_t slot) {
    const Slot *entry = at(list->table, slot);
    list->table->retain(object_in(entry));
    list->at[list->count++] = (Binding){encode(list->table, slot), object_in(entry), entry->marks};
}

static Bindings list_finish(Call *call, List *list, bool is_whole) {
    if (!call_allocated(call, list) || !call_own(call, list, release_list))
        return (Bindings){NULL, 0, true};
    return (Bindings){list->at, list->count, is_whole};
}

static size_t length_of(const SlotList *slots, int ring) {
    return ring == LIVE ? slots->live : slots->watched;
}

static Bindings list_newest(Call *call, HandleTable *table, bool only_own, int ring, size_t most,
                            HandleFilter *wanted, const void *context) {
    Run run;
    acquire_run(&run, only_own ? own_shard(table) : 0, !only_own && table->lists);
    size_t room = 0;
    bool is_whole = true;
    for (int shard = run.first; shard < run.end; shard++) {
        room += MINIMUM(most, length_of(list_of(table, shard), ring));
        is_whole = is_whole && most >= length_of(list_of(table, shard), ring);
    }
    List *list = list_start(call, table, room);
    for (int shard = run.first; list && shard < run.end; shard++) {
        const SlotList *slots = list_of(table, shard);
        size_t left = MINIMUM(most, length_of(slots, ring));
        for (uint32_t next = left ? at(table, slots->head)->next[ring] : 0; left; left--) {
            uint32_t slot = next;
            next = at(table, slot)->next[ring];
            if (wanted(object_in(at(table, slot)), context)) list_add(list, slot);
            else if (ring == WATCHED) unwatch(table, slot);
        }
    }
    release_run(&run);
    return list_finish(call, list, is_whole);
}

Bindings handle_newest(Call *call, HandleTable *table, size_t most, HandleFilter *wanted,
                       const void *context) {
    return list_newest(call, table, false, LIVE, most, wanted, context);
}

Bindings handle_own_newest(Call *call, HandleTable *table, size_t most, HandleFilter *wanted,
                           const void *context) {
    return list_newest(call, table, true, LIVE, most, wanted, context);
}

Bindings handle_watched(Call *call, HandleTable *table, size_t most, HandleFilter *wanted) {
    return list_newest(call, table, false, WATCHED, most, wanted, NULL);
}

Bindings handle_relatives(Call *call, HandleTable *table, const void *handle, Relation relation) {
    Found found = find(table, handle);
    size_t count = 0;
    EACH_IN_RING (slot, table, relation, found.slot) count++;
    List *list = list_start(call, table, count);
    EACH_IN_RING (slot, table, relation, list ? found.slot : 0) list_add(list, slot);
    lock_release(found.lock);
    return list_finish(call, list, true);
}
