// Making superseded arrays, and restoring their values.
#include "api/c/superseded.h"

#include <stdlib.h>

#include "api/c/arguments.h"
#include "api/c/copies.h"
#include "ops/core/layout.h"

// Holds a reference to each of its arrays, and never changes.
typedef struct {
    Array *written, *lost;
    Picks picks;
    bool flat;
} Undo;

static void for_each_array(const Undo *undo, void (*visit)(void *array)) {
    visit(undo->written);
    visit(undo->lost);
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        if (undo->picks.along[d].list) visit(undo->picks.along[d].list);
    }
}

static void release_undo(void *undo) {
    for_each_array(undo, array_release);
    free(undo);
}

static Array *superseded_by(Call *call, const Undo *undo, Shape dims) {
    Array *array = array_make(call, undo->written->type, dims, OP_LOAD);
    Undo *own = call->error ? NULL : call_allocated(call, malloc(sizeof *own));
    if (!own) return array_failed();
    *own = *undo;
    for_each_array(own, array_retain);
    array->undo = (Temporary){own, release_undo};
    array->is_superseded = true;
    return array;
}

void supersede(Call *call, af_array handle, Array *array, const Picks *picks, bool flat) {
    int mark = call_mark(call);
    Undo undo = {array, gather(call, flat ? flatten(call, array) : array, picks), *picks, flat};
    if (undo.lost->is_view) undo.lost = copy(call, undo.lost);
    // The user may yet write to a list, through a pointer or a view.
    for (Pick *pick = undo.picks.along; pick < undo.picks.along + AF_MAX_DIMS; pick++) {
        if (pick->list) pick->list = copy(call, pick->list);
    }
    Array *superseded = superseded_by(call, &undo, array->dims);
    if (!call->error) handle_replace(&array_handles, handle, array, superseded);
    call_unwind(call, mark);
}

Array *restore(Call *call, af_array handle, Array *superseded) {
    const Undo *undo = superseded->undo.object;
    int mark = call_mark(call);
    Array *array = copy_because(call, undo->written, COPY_OLD_VALUE);
    scatter(call, undo->flat ? flatten(call, array) : array, &undo->picks, undo->lost);
    array = reshape(call, array, superseded->dims);
    if (call->error) return array_failed();
    array->is_restored = true;
    handle_replace(&array_handles, handle, superseded, array);
    array_unwind(call, mark, &array, 1);
    return array;
}

bool superseded_reads(const Array *array, const Buffer *buffer) {
    const Undo *undo = array->is_superseded ? array->undo.object : NULL;
    return undo && undo->written->layout.buffer == buffer;
}

Array *reshape_superseded(Call *call, Array *superseded, Shape dims) {
    return superseded_by(call, superseded->undo.object, dims);
}
