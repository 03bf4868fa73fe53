// Telling of allocations and frees: as lines for AF_TRACE, in the timelines, and to observers.
#include <stdio.h>
#include <string.h>

#include "backend/common/diagnostics/timeline.h"
#include "backend/common/memory/ledger.h"
#include "backend/common/runtime/observe.h"
#include "backend/common/runtime/session.h"
#include "base/output.h"

static bool logging;
static const Timelines BOTH = TIMELINE_MEMORY | TIMELINE_PROFILE;

bool trace_start(Call *call) {
    const Path path = environment_path("AF_MEM_TRACE"), profile = environment_path("AF_PROFILE");
    // A profile has the memory's events too.
    bool has_own_file = *path.text && strcmp(path.text, profile.text) != 0;
    if (has_own_file && !timeline_open(call, TIMELINE_MEMORY, "AF_MEM_TRACE")) return false;
    logging = environment_traces("mem");
    return observe_start(call) || logging || has_own_file;
}

// The device's totals, after what happened to a buffer unless that is null.
static void add_events(int device, const Buffer *buffer, const char *action) {
    if (!timeline_is_open(BOTH)) return;
    int64_t now = timeline_now();
    int thread = timeline_thread();
    Text events = {0};
    Phrase name;
    if (buffer) {
        snprintf(name.text, sizeof name.text, "%s %s", action, buffer->origin);
        timeline_start_event(&events, name.text, 'i', now, thread);
        text_append(&events,
                    ",\"s\":\"t\",\"args\":{\"bytes\":%zu,\"pointer\":\"%p\",\"device\":%d}}",
                    buffer->bytes, buffer->memory, device);
    }
    snprintf(name.text, sizeof name.text, "%s device %d memory", backend_title(), device);
    timeline_start_event(&events, name.text, 'C', now, thread);
    text_append(&events, ",\"args\":{\"live_bytes\":%zu,\"reserved_bytes\":%zu}}",
                ledger_live(device), ledger_reserved(device));
    timeline_add(BOTH, &events);
}

void trace_totals(int device) { add_events(device, NULL, NULL); }

void trace_buffer(const Buffer *buffer, bool allocated) {
    const char *action = allocated ? "alloc" : "free";
    if (logging) {
        print_fully(
            stderr,
            "[mem] %s %zu bytes at %p from %s on %s device %d; total %zu live, %zu reserved\n",
            action, buffer->bytes, buffer->memory, buffer->origin, backend_title(), buffer->device,
            ledger_live(buffer->device), ledger_reserved(buffer->device));
    }
    add_events(buffer->device, buffer, action);
    observe_buffer(buffer, allocated);
}
