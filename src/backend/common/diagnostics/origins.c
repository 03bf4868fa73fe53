// Recording where handles and buffers are made.
#include "backend/common/diagnostics/origins.h"

#include <stdlib.h>

#include "backend/common/diagnostics/records.h"
#include "base/lock.h"
#include "base/pointer_map.h"

atomic_bool origins_are_recorded;

struct Note {
    const void *thing;
    HandleTable *table;
};

static _Thread_local Notes thread_notes;

// What stands for the origin while the thread's call runs. It is odd, as no Origin is. A buffer may
// end within the call, and its record go to another thread's.
#define UNSETTLED ((char *)&thread_notes + 1)

static Lock lock = LOCK_INITIALIZER;
static PointerMap things;
static Records origins;

static const Origin *settled(const void *value) { return (uintptr_t)value & 1 ? NULL : value; }

void origin_note(const void *thing, HandleTable *table) {
    struct Note *note = APPENDED(thread_notes.at, thread_notes.count);
    if (!note) return;
    *note = (struct Note){thing, table};
    lock_acquire(&lock);
    pointer_map_put(&things, thing, UNSETTLED);
    lock_release(&lock);
}

void origin_forget(const void *thing) {
    lock_acquire(&lock);
    pointer_map_remove(&things, thing);
    lock_release(&lock);
}

Notes origins_take_notes(void) {
    Notes notes = thread_notes;
    thread_notes = (Notes){0};
    return notes;
}

void origins_settle(Notes notes, const char *function, const Site *site) {
    if (!notes.at) return;
    lock_acquire(&lock);
    for (struct Note *note = notes.at; note < notes.at + notes.count; note++) {
        if (pointer_map_get(&things, note->thing) != UNSETTLED) continue;
        Origin key = {function, site, note->table};
        Origin *origin = intern(&origins, &key, offsetof(Origin, number), sizeof key);
        if (origin && !origin->number) origin->number = origins.count;
        if (origin) pointer_map_exchange(&things, note->thing, origin);
    }
    lock_release(&lock);
    free(notes.at);
}

const Origin *origin_of(const void *thing) {
    lock_acquire(&lock);
    const Origin *origin = settled(pointer_map_get(&things, thing));
    lock_release(&lock);
    return origin;
}

static int compare_origins(const void *first, const void *second) {
    const MadeHandle *a = first, *b = second;
    return (a->origin->number > b->origin->number) - (a->origin->number < b->origin->number);
}

MadeHandle *origins_of_handles(Call *call, size_t *count) {
    *count = 0;
    lock_acquire(&lock);
    MadeHandle *list = call_scratch(call, things.count * sizeof *list);
    for (size_t i = 0; list && i < things.capacity; i++) {
        const PointerEntry *entry = &things.entries[i];
        const Origin *origin = entry->key ? settled(entry->value) : NULL;
        if (origin && origin->table) list[(*count)++] = (MadeHandle){(void *)entry->key, origin};
    }
    lock_release(&lock);
    if (list) qsort(list, *count, sizeof *list, compare_origins);
    return list;
}
