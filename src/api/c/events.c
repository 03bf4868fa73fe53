// Events. A handle stands for a mark, which never changes; marking gives the handle a new one.
#include <stdlib.h>

#include "api/c/interoperation.h"
#include "backend/interface/services.h"

typedef struct {
    atomic_int references;
    int device;
    void *marker; // null where there is nothing to wait for
} Mark;

static void retain_mark(void *mark) { atomic_fetch_add(&((Mark *)mark)->references, 1); }

static void release_mark(void *object) {
    Mark *mark = object;
    if (atomic_fetch_sub(&mark->references, 1) != 1) return;
    if (mark->marker) backend_marker_free(mark->device, mark->marker);
    free(mark);
}

// One binding cuts these handles to an int.
static HandleTable events = {
    .kind = HANDLE_EVENT,
    .noun = "an event",
    .invalid = AF_ERR_ARG,
    .slot_bits = 18,
    .generation_bits = 7,
    .retain = retain_mark,
    .release = release_mark,
    .lock = LOCK_INITIALIZER,
};

static Mark *new_mark(Call *call) {
    Mark *mark = call->error ? NULL : call_allocated(call, malloc(sizeof *mark));
    if (!mark) return NULL;
    *mark = (Mark){1, call->device, NULL};
    return call_own(call, mark, release_mark) ? mark : NULL;
}

void check_event(Call *call, af_event handle, const char *name) {
    handle_object(call, &events, handle, name);
}

void mark_event(Call *call, af_event handle) {
    Mark *mark = new_mark(call);
    if (mark) mark->marker = backend_mark(call);
    if (!call->error) handle_rebind(&events, handle, mark, false);
}

af_err af_create_event(af_event *eventHandle) {
    Call call = call_begin(__func__);
    arg_pointer(&call, eventHandle, "eventHandle");
    af_event handle = handle_create(&call, &events, new_mark(&call));
    return CALL_RETURN_VALUE(&call, eventHandle, handle);
}

af_err af_delete_event(af_event eventHandle) {
    Call call = call_begin_passive(__func__);
    handle_destroy(&call, &events, eventHandle, "eventHandle");
    return call_end(&call);
}

af_err af_mark_event(af_event eventHandle) {
    Call call = call_begin_settled(__func__);
    check_event(&call, eventHandle, "eventHandle");
    mark_event(&call, eventHandle);
    return call_end(&call);
}

af_err af_enqueue_wait_event(af_event eventHandle) {
    Call call = call_begin(__func__);
    const Mark *mark = handle_object(&call, &events, eventHandle, "eventHandle");
    if (mark && mark->marker) backend_marker_await(&call, mark->device, mark->marker);
    return call_end(&call);
}

af_err af_block_event(af_event eventHandle) {
    Call call = call_begin_passive(__func__);
    const Mark *mark = handle_object(&call, &events, eventHandle, "eventHandle");
    if (mark && mark->marker) {
        call.device = mark->device;
        backend_marker_block(&call, mark->marker);
    }
    return call_end(&call);
}
