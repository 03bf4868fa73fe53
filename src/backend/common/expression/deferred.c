// The list of reductions that are left pending.
#include "backend/common/expression/deferred.h"

#include "backend/common/expression/expression.h"
#include "backend/common/expression/walk.h"
#include "backend/common/runtime/session.h"

enum { MOST_DEFERRED = 16, PATIENCE = 1024 /* calls */, HOARD_BYTES = 64 << 10 };

// Each has a reference. The graph's lock guards them.
static struct {
    Array *array;
    int age;
} list[MOST_DEFERRED];
atomic_int deferred_count;

void deferred_add(Call *call, Array *reduction) {
    if (deferred_count == MOST_DEFERRED) deferred_store(call->name, NULL);
    lock_acquire(&graph_lock);
    bool fits = deferred_count < MOST_DEFERRED;
    if (fits) {
        array_retain(reduction);
        reduction->deferred = true;
        list[deferred_count].array = reduction;
        list[deferred_count++].age = 0;
    }
    lock_release(&graph_lock);
    if (!fits) evaluate(call, reduction);
}

// Gives the list's reference to the caller.
static Array *take(int position) {
    Array *array = list[position].array;
    array->deferred = false;
    list[position] = list[--deferred_count];
    return array;
}

void deferred_sweep(void) {
    while (deferred_count) {
        Array *ended = NULL;
        lock_acquire(&graph_lock);
        for (int i = 0; i < deferred_count && !ended; i++) {
            const Array *array = list[i].array;
            if (array_is_stored(array) || atomic_load(&array->references) == 1) ended = take(i);
        }
        lock_release(&graph_lock);
        if (!ended) return;
        array_release(ended);
    }
}

int deferred_siblings(Call *call, Array **group, int count, int most) {
    if (deferred_count < 2) return count;
    lock_acquire(&graph_lock);
    walk_mark_shared(group, count, 0);
    for (int i = 0; i < deferred_count && count < most; i++) {
        Array *other = list[i].array;
        if (atomic_load(&other->references) > 1 && array_shares_pass(group[0], other) &&
            walk_is_peer(other)) {
            other = array_hold(call, other);
            if (!call->error) group[count++] = other;
        }
    }
    lock_release(&graph_lock);
    return count;
}

// Takes over the references.
static void store_quietly(const char *name, Array **arrays, int count) {
    Call call = call_begin_passive(name);
    evaluate_together(&call, arrays, count);
    call_end(&call);
    for (int i = 0; i < count; i++) array_release(arrays[i]);
}

void deferred_settle(const char *name) {
    if (thread_session.in_hook) return;
    deferred_sweep();
    Array *due[MOST_DEFERRED];
    int count = 0;
    Survey own;
    lock_acquire(&graph_lock);
    survey_start(&own);
    for (int i = 0; i < deferred_count; i++) survey_add(&own, list[i].array, true);
    bool hoards = bytes_held_only_by(own.stored, own.stored_count) > HOARD_BYTES;
    for (int i = deferred_count - 1; i >= 0; i--) {
        bool is_due = ++list[i].age > PATIENCE;
        for (int k = 0; k < own.stored_count && hoards && !is_due; k++)
            is_due = walk_to_buffer(list[i].array, own.stored[k]->layout.buffer);
        if (is_due) due[count++] = take(i);
    }
    lock_release(&graph_lock);
    if (count) store_quietly(name, due, count);
}

void deferred_store(const char *name, const Buffer *buffer) {
    if (!deferred_count || thread_session.in_hook) return;
    deferred_sweep();
    Array *due[MOST_DEFERRED];
    int count = 0;
    lock_acquire(&graph_lock);
    for (int i = deferred_count - 1; i >= 0; i--) {
        if (!buffer || walk_to_buffer(list[i].array, buffer)) due[count++] = take(i);
    }
    lock_release(&graph_lock);
    store_quietly(name, due, count);
}
