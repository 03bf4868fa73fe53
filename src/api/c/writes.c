// Parting an array from the others that hold its buffer.
//
// Nothing records all who hold a buffer, which would tax every call. The holders are looked for
// among the handles instead, the newest first, since a loop's views are new. No array's layout
// changes: handles and pending operations are pointed at copies. So a thread that is still reading
// a view keeps the buffer shared, and the write then goes to a copy.
#include "api/c/writes.h"

#include "api/c/arguments.h"
#include "api/c/superseded.h"
#include "backend/common/expression/deferred.h"
#include "backend/common/expression/graph.h"
#include "backend/common/memory/pointers.h"
#include "backend/common/memory/sharing.h"
#include "ops/core/layout.h"

enum {
    FIRST_HANDLES = 8,
    HANDLE_BYTES = 256, // looking at a handle takes about as long as copying so much
    MOST_VIEWS = 512,
};

static bool has_only(const Array *array, int handles) {
    if (atomic_load(&array->references) != handles + 1) return false;
    return !array_is_stored(array) || !array->layout.buffer ||
           atomic_load(&array->layout.buffer->references) == 1;
}

// A write to such an array goes to a copy, as if another array shared it.
static bool is_read_only(const Array *array) {
    return array_is_exposed(array) && sharing_is_read_only(array->layout.buffer);
}

bool is_anchored(const Array *array, af_array handle) {
    if (!array_is_stored(array) || !array->layout.buffer || is_read_only(array)) return false;
    return array_is_exposed(array) || (pointer_is_held(array->layout.buffer) &&
                                       handle_has_mark(&array_handles, handle, MARK_LOCK));
}

bool is_unshared(const Array *array, af_array handle, bool with_twins) {
    int handles = with_twins ? handle_twin_count(&array_handles, handle) : 1;
    if (!has_only(array, handles)) {
        deferred_store("a write", array_is_stored(array) ? array->layout.buffer : NULL);
        if (!has_only(array, handles)) return false;
    }
    if (!array_is_stored(array) || !array->layout.buffer) return true;
    // The memory may have been locked through another array, which has since been released.
    return !overlaps_itself(array) && !is_read_only(array) &&
           (!pointer_is_held(array->layout.buffer) || is_anchored(array, handle));
}

bool may_overlap(const Array *a, const Array *b) {
    if (!array_is_stored(a) || !array_is_stored(b)) return false;
    const Buffer *first = a->layout.buffer, *second = b->layout.buffer;
    if (!first || !second) return false;
    int exposed = array_is_exposed(a) + array_is_exposed(b);
    if (first->memory == second->memory) return true;
    // Two cl_mem objects of the user's may be parts of one.
    if (!exposed || backend_id == AF_BACKEND_OPENCL) return exposed == 2;
    uintptr_t start = (uintptr_t)first->memory, other = (uintptr_t)second->memory;
    return start < other + second->bytes && other < start + first->bytes;
}

Array *apart_from(Call *call, Array *a, const Array *target) {
    return may_overlap(a, target) ? copy(call, a) : a;
}

bool holds_buffer(void *object, const void *buffer) {
    Array *array = object;
    if (array_is_sparse(array)) {
        for (int i = 0; i < MAX_OPERANDS; i++) {
            if (array->inputs[i]->layout.buffer == buffer) return true;
        }
    }
    if (graph_reads(array, buffer) || superseded_reads(array, buffer)) return true;
    return array_is_stored(array) && array->layout.buffer == buffer;
}

typedef struct {
    Array *view, *copy; // the call holds both; the copy is made when first needed
} View;

typedef struct {
    Call *call;
    Array *array;
    af_array handle;
    size_t budget; // in bytes copied
    bool abandoned;
    View *views; // room for MOST_VIEWS
    int view_count;
} Search;

static bool spend(Search *search, const Array *made) {
    size_t cost = array_bytes(made) + backend_tuning.copy_start_bytes;
    search->abandoned |= cost > search->budget || search->call->error;
    if (!search->abandoned) search->budget -= cost;
    return !search->abandoned;
}

// The view's entry, or null if it cannot be afforded.
static View *enlist(Search *search, Array *view) {
    for (int i = search->view_count - 1; i >= 0; i--) {
        if (search->views[i].view == view) return &search->views[i];
    }
    search->abandoned |= search->view_count == MOST_VIEWS;
    if (!spend(search, view)) return NULL;
    search->views[search->view_count] = (View){view, NULL};
    return &search->views[search->view_count++];
}

// Null on failure.
static Array *copy_of(Search *search, Array *view) {
    View *entry = enlist(search, view);
    if (entry && !entry->copy) {
        entry->copy = copy(search->call, view);
        if (search->call->error) return NULL;
        entry->copy->is_view = view->is_view;
    }
    return entry ? entry->copy : NULL;
}

// Whichever is the smaller is stored: the result, or a copy of its input.
static void part_pending(Search *search, Array *pending) {
    Call *call = search->call;
    for (Array *input; !search->abandoned &&
                       (input = graph_input_in(call, pending, search->array->layout.buffer));) {
        if (array_bytes(pending) < array_bytes(input)) {
            if (spend(search, pending)) evaluate(call, pending);
            continue;
        }
        Array *equal = copy_of(search, input);
        if (equal) graph_replace_input(pending, input, equal);
    }
}

static bool is_other_view(const Array *other, const Array *array) {
    return other != array && array_is_stored(other) && other->layout.buffer == array->layout.buffer;
}

// Parts the array from the pending and superseded arrays among the handles.
static void part_dependents(Search *search, const Binding *bindings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Array *other = bindings[i].object;
        if (!array_is_stored(other)) part_pending(search, other);
        else if (superseded_reads(other, search->array->layout.buffer))
            restore(search->call, bindings[i].handle, other);
    }
}

// An output written to a view reaches whatever stays with the old buffer. So the views among the
// handles get copies only if they are all that is left, and none is the parent of another.
static void part_views(Search *search, const Binding *bindings, size_t count) {
    Array *array = search->array;
    size_t budget = search->budget;
    int holders = 2; // this call and the handle
    for (size_t i = 0; i < count && !search->abandoned; i++) {
        holders += bindings[i].object == array;
        if (!is_other_view(bindings[i].object, array)) continue;
        enlist(search, bindings[i].object);
        search->abandoned |= !(bindings[i].marks & MARK_VIEW) &&
                             handle_is_parent(&array_handles, bindings[i].handle);
    }
    if (search->abandoned || atomic_load(&array->references) != holders ||
        atomic_load(&array->layout.buffer->references) != search->view_count + 1) {
        search->budget = budget;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Array *other = bindings[i].object;
        Array *equal = is_other_view(other, array) ? copy_of(search, other) : NULL;
        if (equal) handle_replace(&array_handles, bindings[i].handle, other, equal);
    }
}

// Runs a pass over the newest handles, and gives whether it is worth going on.
static bool visit(Search *search, size_t most, bool *is_whole,
                  void (*pass)(Search *search, const Binding *bindings, size_t count)) {
    int mark = call_mark(search->call);
    Bindings holders = handle_newest(search->call, &array_handles, most, holds_buffer,
                                     search->array->layout.buffer);
    search->view_count = 0;
    if (!search->call->error) pass(search, holders.at, holders.count);
    *is_whole = holders.is_whole;
    call_unwind(search->call, mark);
    return !search->call->error && !search->abandoned &&
           !is_unshared(search->array, search->handle, false);
}

void part_from_holders(Call *call, Array *array, af_array handle) {
    size_t budget = array_bytes(array) / 2;
    // What lies at an address that the user knows must not change either.
    if (!array_is_stored(array) || budget < 2 * backend_tuning.copy_start_bytes ||
        array_is_exposed(array) || overlaps_itself(array) ||
        pointer_was_granted(array->layout.buffer) ||
        handle_twin_count(&array_handles, handle) > 1) {
        return;
    }
    View views[MOST_VIEWS];
    Search search = {call, array, handle, budget, .views = views};
    size_t most = FIRST_HANDLES;
    bool is_whole;
    while (visit(&search, most, &is_whole, part_dependents) &&
           visit(&search, most, &is_whole, part_views) && !is_whole &&
           most < budget / HANDLE_BYTES) {
        most *= 4;
    }
}
