// Events. A handle stands for a mark, which never changes; marking gives the handle a new one.
#include "api/c/interoperation.h"
#include "backend/common/runtime/counted.h"
#include "backend/interface/services.h"

typedef struct {
    Counted counted;
    int device;
    void *marker; // null where there is nothing to wait for
} Mark;

static void finish_mark(void *object) {
    const Mark *mark = object;
    if (mark->marker) backend_marker_free(mark->device, mark->marker);
}

// One binding cuts these handles to an int.
static HandleTable events =
    COUNTED_HANDLES(HANDLE_EVENT, "an event", .slot_bits = 18, .generation_bits = 7);

static Mark *new_mark(Call *call) {
    Mark *mark = counted_make(call, sizeof *mark, finish_mark);
    if (mark) mark->device = call->device;
    return mark;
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
