// Giving a buffer's other holders memory of their own.
//
// The reference counts tell whether there are any. Only then are they looked for among the handles,
// the newest first, and only until the counts are right.
#include "api/c/eviction.h"

#include <stdlib.h>

#include "api/c/arguments.h"
#include "api/c/copies.h"
#include "api/c/superseded.h"
#include "api/c/writes.h"
#include "backend/common/expression/deferred.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/runtime/session.h"
#include "ops/core/layout.h"

// Two threads that write to one buffer through different families must not evict each other.
static Lock evicting = LOCK_INITIALIZER;

static int compare_bindings(const void *first, const void *second) {
    const Binding *a = first, *b = second;
    uintptr_t x = (uintptr_t)(a->object == b->object ? a->handle : a->object);
    uintptr_t y = (uintptr_t)(a->object == b->object ? b->handle : b->object);
    return (x > y) - (x < y);
}

static Bindings sorted(Bindings list) {
    if (list.count) qsort(list.at, list.count, sizeof(Binding), compare_bindings);
    return list;
}

static bool lists(Bindings ordered, const Binding *binding) {
    return ordered.count &&
           bsearch(binding, ordered.at, ordered.count, sizeof *binding, compare_bindings);
}

static bool lies_in(const Array *array, const Buffer *buffer) {
    return array_is_stored(array) && array->layout.buffer == buffer;
}

// The handle's relatives that lie in the buffer, but for those excepted.
static Bindings relatives_in(Call *call, af_array handle, Relation relation, const Buffer *buffer,
                             Bindings excepted) {
    Bindings all = handle_relatives(call, &array_handles, handle, relation);
    Bindings some = {call_scratch(call, all.count * sizeof(Binding))};
    for (size_t i = 0; some.at && i < all.count; i++) {
        if (lies_in(all.at[i].object, buffer) && !lists(excepted, &all.at[i]))
            some.at[some.count++] = all.at[i];
    }
    return some;
}

// Whether nothing but the kept handles, their list and this call holds the array's buffer. It says
// no unless the handles of each array are listed together.
static bool is_left_to(Bindings kept, const Array *array) {
    int arrays = 0;
    for (size_t i = 0, end = 0; i < kept.count; i = end, arrays++) {
        const Array *other = kept.at[i].object;
        while (end < kept.count && kept.at[end].object == other) end++;
        if (atomic_load(&other->references) != 2 * (int)(end - i) + (other == array)) return false;
    }
    return arrays == atomic_load(&array->layout.buffer->references);
}

// Whether the buffer has the user's lock on account of some other array than these.
static bool is_locked_by_stranger(Bindings kept, const Buffer *buffer) {
    for (size_t i = 0; i < kept.count; i++) {
        if (kept.at[i].marks & MARK_LOCK) return false;
    }
    return pointer_is_held(buffer);
}

// A copy of the part of the buffer that the arrays span; *low receives its offset.
static Array *copy_span(Call *call, Bindings family, dim_t *low) {
    dim_t high = 0;
    *low = INT64_MAX;
    for (size_t i = 0; i < family.count; i++) {
        const Array *array = family.at[i].object;
        dim_t first = array->layout.offset, last = first;
        for (int d = 0; d < AF_MAX_DIMS; d++) {
            dim_t reach = (array->dims.n[d] - 1) * array->layout.strides.n[d];
            *(reach < 0 ? &first : &last) += reach;
        }
        *low = MINIMUM(*low, first);
        high = MAXIMUM(high, last);
    }
    Array *any = family.at[0].object;
    Shape span = shape_column(high - *low + 1);
    return copy_because(call, view(call, any, span, *low - any->layout.offset, shape_strides(span)),
                        COPY_OTHERS);
}

// A parent and its views go together, so that a write to one still reaches the others.
static void move_family(Call *call, Bindings family) {
    Array **copies = call_scratch(call, family.count * sizeof(Array *));
    if (!copies || !family.count) return;
    family = sorted(family);
    bool is_one_array = family.at[0].object == family.at[family.count - 1].object;
    dim_t low = 0;
    Array *storage = is_one_array ? copy_because(call, family.at[0].object, COPY_OTHERS)
                                  : copy_span(call, family, &low);
    for (size_t i = 0; i < family.count && !call->error; i++) {
        const Array *old = family.at[i].object;
        copies[i] = i && old == family.at[i - 1].object ? copies[i - 1]
                    : is_one_array                      ? storage
                                   : view(call, storage, old->dims, old->layout.offset - low,
                                          old->layout.strides);
        if (!call->error) copies[i]->is_view = old->is_view;
    }
    for (size_t i = 0; i < family.count && !call->error; i++)
        handle_move(&array_handles, family.at[i].handle, family.at[i].object, copies[i]);
}

static void move_sparse(Call *call, const Binding *binding, const Buffer *buffer) {
    const Array *old = binding->object;
    Array *parts[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++)
        parts[i] = lies_in(old->inputs[i], buffer) ? copy(call, old->inputs[i]) : old->inputs[i];
    Array *equal = array_sparse(call, old->storage, old->dims, parts);
    if (!call->error) handle_replace(&array_handles, binding->handle, old, equal);
}

static void evict(Call *call, const Binding *stranger, const Buffer *buffer, Bindings kept) {
    int mark = call_mark(call);
    // It may have gone already, with a relative.
    Array *array = handle_find(&array_handles, stranger->handle);
    if (array) array_release(array);
    if (array != stranger->object) return;
    if (array->is_superseded) {
        restore(call, stranger->handle, array);
    } else if (array_is_sparse(array)) {
        move_sparse(call, stranger, buffer);
    } else if (lies_in(array, buffer)) {
        move_family(call, relatives_in(call, stranger->handle, RELATION_FAMILY, buffer, kept));
    } else {
        evaluate(call, array);
    }
    call_unwind(call, mark);
}

// Looks among so many handles, which may be none, and gives whether that has settled it.
static bool clear_buffer(Call *call, Array *array, af_array handle, Relation relation,
                         size_t most) {
    const Buffer *buffer = array->layout.buffer;
    int mark = call_mark(call);
    Bindings kept = relatives_in(call, handle, relation, buffer, (Bindings){0});
    bool must_move = is_locked_by_stranger(kept, buffer);
    bool is_settled = !must_move && (is_left_to(kept, array) || is_left_to(sorted(kept), array));
    if (must_move && most) {
        move_family(call, kept);
        is_settled = true;
    } else if (!is_settled && most) {
        Bindings holders = handle_newest(call, &array_handles, most, holds_buffer, buffer);
        // Another thread may have taken views meanwhile, and what was listed first is not missed.
        kept = sorted(relatives_in(call, handle, relation, buffer, (Bindings){0}));
        for (size_t i = 0; i < holders.count && !call->error; i++) {
            if (!lists(kept, &holders.at[i])) evict(call, &holders.at[i], buffer, kept);
        }
        is_settled = holders.is_whole;
    }
    call_unwind(call, mark);
    return is_settled || call->error;
}

// The handle's array, which the call holds once. It may be another than the one that it had.
static Array *current_array(Call *call, af_array handle, Array *array) {
    int mark = call_mark(call);
    Array *current = arg_inspected(call, handle, "the array");
    if (current == array) call_unwind(call, mark);
    return current;
}

Array *evict_strangers(Call *call, Array *array, af_array handle, Relation relation) {
    if (call->error) return array_failed();
    deferred_store(call->name, array->layout.buffer);
    if (!clear_buffer(call, array, handle, relation, 0)) {
        if (!thread_session.in_hook) lock_acquire(&evicting);
        array = current_array(call, handle, array);
        size_t most = 8;
        while (!call->error && !clear_buffer(call, array, handle, relation, most)) most *= 4;
        array = current_array(call, handle, array);
        if (!thread_session.in_hook) lock_release(&evicting);
    }
    return call->error ? array_failed() : array;
}

bool claim_alone(Call *call, Array *array, af_array handle) {
    if (is_unshared(array, handle, false)) return true;
    if (!is_anchored(array, handle) || handle_twin_count(&array_handles, handle) > 1) return false;
    // Other arrays over exposed memory are meant to share it.
    if (!array_is_exposed(array)) evict_strangers(call, array, handle, RELATION_TWINS);
    return !call->error;
}
