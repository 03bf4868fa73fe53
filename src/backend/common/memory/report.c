// Showing what the ledger holds.
#include "backend/common/memory/report.h"

#include <stdlib.h>
#include <string.h>

#include "backend/common/memory/ledger.h"
#include "backend/common/runtime/session.h"

static const char *const use_names[] = {
    [USE_ARRAY] = "array",    [USE_WORKSPACE] = "workspace", [USE_DEVICE] = "user",
    [USE_DEVICE_V1] = "user", [USE_SCOPED] = "scope",        [USE_PINNED] = "pinned",
    [USE_ADOPTED] = "adopted"};

static void append_figures(Text *text, int first, int end) {
    size_t live = 0, reserved = 0, peak_live = 0, peak_reserved = 0, allocations = 0, frees = 0;
    for (int device = first; device < end; device++) {
        const Account *account = &ledger.accounts[device];
        live += ledger_live(device);
        reserved += ledger_reserved(device);
        peak_live += account->peak_live;
        peak_reserved += account->peak_reserved;
        allocations += account->driver_allocations;
        frees += account->driver_frees;
    }
    text_append(text,
                "\"live_bytes\": %zu, \"reserved_bytes\": %zu, \"peak_live_bytes\": %zu, "
                "\"peak_reserved_bytes\": %zu, \"driver_allocations\": %zu, \"driver_frees\": %zu",
                live, reserved, peak_live, peak_reserved, allocations, frees);
}

static void append_devices(Text *text) {
    text_append(text, "\"backend\": \"%s\", ", backend_title());
    append_figures(text, 0, MAX_DEVICES);
    text_append(text, ",\n \"devices\": [");
    for (int device = 0; device < backend_device_count(); device++) {
        text_append(text, "%s\n  {\"id\": %d, \"limit_bytes\": %zu, ", device ? "," : "", device,
                    ledger_limit(device));
        append_figures(text, device, device + 1);
        text_append(text, "}");
    }
    text_append(text, "]");
}

MemoryCensus memory_census(Call *call) {
    Text figures = {0};
    size_t count = 0, name_bytes = 0;
    lock_acquire(&ledger.lock);
    EACH_LIVE_BUFFER (buffer) {
        count++;
        if (buffer->scope) name_bytes += strlen(buffer->scope) + 1;
    }
    append_devices(&figures);
    BufferFacts *buffers = call_scratch(call, count * sizeof *buffers), *facts = buffers;
    char *names = call_scratch(call, name_bytes);
    EACH_LIVE_BUFFER (buffer) {
        if (!names) break;
        *facts++ = (BufferFacts){.buffer = buffer,
                                 .memory = buffer->memory,
                                 .bytes = buffer->bytes,
                                 .requested = buffer->requested,
                                 .device = buffer->device,
                                 .use = buffer->use,
                                 .kind = use_names[buffer->use],
                                 .origin = buffer->origin,
                                 .scope = buffer->scope ? names : NULL,
                                 .is_locked = buffer->user_locked};
        if (buffer->scope) names = stpcpy(names, buffer->scope) + 1;
    }
    lock_release(&ledger.lock);
    call_own(call, figures.data, free);
    call_allocated(call, figures.failed ? NULL : figures.data);
    return call->error ? (MemoryCensus){0}
                       : (MemoryCensus){figures.data, buffers, (size_t)(facts - buffers)};
}

static void append_row(Text *text, const Buffer *buffer) {
    text_append(text, "%zu bytes (%zu requested) at %p from %s: %s", buffer->bytes,
                buffer->requested, buffer->memory, buffer->origin, use_names[buffer->use]);
    if (buffer->scope) text_append(text, " \"%s\"", buffer->scope);
    text_append(text, "%s%s\n", buffer->array_locks ? ", held by an array" : "",
                buffer->user_locked ? ", locked by the user" : "");
}

void memory_describe(Text *text, int device) {
    lock_acquire(&ledger.lock);
    const Account *account = &ledger.accounts[device];
    text_append(text, "%s device %d: %s live (peak %s), %s reserved (peak %s), limit %s\n",
                backend_title(), device, bytes_phrase(ledger_live(device)).text,
                bytes_phrase(account->peak_live).text, bytes_phrase(ledger_reserved(device)).text,
                bytes_phrase(account->peak_reserved).text, bytes_phrase(ledger_limit(device)).text);
    EACH_LIVE_BUFFER (buffer) {
        if (buffer->device != device) continue;
        text_append(text, "  ");
        append_row(text, buffer);
    }
    lock_release(&ledger.lock);
}
