// Passing calls, handles and buffers on to those who listen, and the reports at exit.
#include "backend/common/runtime/observe.h"

#include <stdlib.h>

#include "backend/common/array/handles.h"
#include "backend/common/array/owners.h"
#include "backend/common/diagnostics/activity.h"
#include "backend/common/diagnostics/holdings.h"
#include "base/environment.h"
#include "base/output.h"

atomic_bool handles_are_observed, calls_are_observed;

static atomic_bool has_started;
static _Thread_local const char *users_call; // its name

bool observe_start(Call *call) {
    bool profiles = profile_start(call);
    has_started = !call->error;
    origins_are_recorded = !call->error && environment_flag("AF_LEAK_REPORT");
    if (!profiles && !origins_are_recorded) return false;
    handles_are_observed = true;
    calls_are_observed = true;
    return true;
}

bool observe_call(const char *name) {
    if (users_call) return false;
    users_call = name;
    if (is_profiling()) profile_call_begins(name);
    return true;
}

// The site is found only now, when no lock is held and the clock has stopped. Finding it may make
// other calls.
void observe_call_end(void *unused) {
    Activity activity;
    bool is_notable = profile_call_ends(&activity);
    Notes notes = origins_take_notes();
    const char *name = users_call;
    users_call = NULL;
    const Site *site = is_notable || notes.count ? site_capture() : NULL;
    origins_settle(notes, name, site);
    if (activity.function) profile_add(&activity, site);
}

void observe_buffer(const void *buffer, bool allocated) {
    if (allocated && is_profiling()) profile_note_allocation();
    if (!origins_are_recorded) return;
    if (!allocated) origin_forget(buffer);
    else if (users_call) origin_note(buffer, NULL);
}

void *observe_made(Call *call, HandleTable *table, void *handle) {
    if (origins_are_recorded && users_call) origin_note(handle, table);
    if (table != &array_handles) return handle;
    Array *result = is_profiling() ? handle_find(table, handle) : NULL;
    if (result) {
        profile_array(result, true);
        array_release(result);
    }
    owner_adopt(call, handle);
    if (!call->error) return handle;
    handle_destroy(call, table, handle, "the result");
    return NULL;
}

void observe_ended(const void *handle) {
    if (origins_are_recorded) origin_forget(handle);
}

void observe_lent(const void *handle) {
    observe_ended(handle);
    owner_give_up(handle);
}

// This runs after the program's own exit handlers and static destructors. A program may ask for the
// leak report after its first call, and then gets one without callers.
__attribute__((destructor)) static void report(void) {
    profile_finish();
    if (!origins_are_recorded && !(has_started && environment_flag("AF_LEAK_REPORT"))) return;
    users_call = "the leak report";
    Call call = call_begin_passive(users_call);
    Text text = {0};
    holdings_describe(&call, &text, "libaf: still held at exit");
    if (call_end(&call) || text.failed) put_fully(stderr, "libaf: no memory for the leak report\n");
    else if (text.length) put_fully(stderr, text.data);
    free(text.data);
    users_call = NULL;
}
