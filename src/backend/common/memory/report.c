// Showing where the memory is: the snapshot, the table and the report at exit.
#include "backend/common/memory/report.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/common/memory/ledger.h"
#include "backend/common/runtime/session.h"
#include "base/output.h"

static const char *const use_names[] = {
    [USE_ARRAY] = "array",    [USE_WORKSPACE] = "workspace", [USE_DEVICE] = "user",
    [USE_DEVICE_V1] = "user", [USE_SCOPED] = "scope",        [USE_PINNED] = "pinned",
    [USE_ADOPTED] = "adopted"};

// The length of the well-formed UTF-8 sequence of several bytes that starts here, or 0.
static int sequence_length(const unsigned char *text) {
    int length = *text >= 0xF5 ? 0 : *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : *text >= 0xC2 ? 2 : 0;
    int low = *text == 0xE0 ? 0xA0 : *text == 0xF0 ? 0x90 : 0x80;
    int high = *text == 0xED ? 0x9F : *text == 0xF4 ? 0x8F : 0xBF;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xBF) {
        if (text[i] < low || text[i] > high) return 0;
    }
    return length;
}

static void append_json_string(Text *text, const char *string) {
    text_append(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        bool plain = *at >= ' ' && *at < 0x80 && *at != '"' && *at != '\\';
        int length = plain ? 1 : sequence_length(at);
        if (length) text_append(text, "%.*s", length, (const char *)at);
        else text_append(text, "\\u%04x", *at);
        at += MAXIMUM(length, 1);
    }
    text_append(text, "\"");
}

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

// Lists the buffers that are in live_bytes, or those that are not.
static void append_buffers(Text *text, bool counted) {
    const char *separator = "";
    EACH_LIVE_BUFFER (buffer) {
        if (counted != (buffer->use != USE_PINNED && buffer->use != USE_ADOPTED)) continue;
        text_append(text,
                    "%s\n  {\"size\": %zu, \"requested\": %zu, \"device\": %d, \"call\": \"%s\", "
                    "\"kind\": \"%s\", \"pointer\": \"%p\", \"locked\": %s",
                    separator, buffer->bytes, buffer->requested, buffer->device, buffer->origin,
                    use_names[buffer->use], buffer->memory, buffer->user_locked ? "true" : "false");
        if (buffer->scope) {
            text_append(text, ", \"scope\": ");
            append_json_string(text, buffer->scope);
        }
        text_append(text, "}");
        separator = ",";
    }
}

Text memory_snapshot(void) {
    Text text = {0};
    lock_acquire(&ledger.lock);
    text_append(&text, "{\"backend\": \"%s\", ", backend_title());
    append_figures(&text, 0, MAX_DEVICES);
    text_append(&text, ",\n \"devices\": [");
    for (int device = 0; device < backend_device_count(); device++) {
        text_append(&text, "%s\n  {\"id\": %d, \"limit_bytes\": %zu, ", device ? "," : "", device,
                    ledger_limit(device));
        append_figures(&text, device, device + 1);
        text_append(&text, "}");
    }
    text_append(&text, "],\n \"buffers\": [");
    append_buffers(&text, true);
    text_append(&text, "],\n \"other_buffers\": [");
    append_buffers(&text, false);
    text_append(&text, "]}\n");
    lock_release(&ledger.lock);
    return text;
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

// This runs after the program's own exit handlers and static destructors. Workspaces are the
// library's, and no leak of the program's.
__attribute__((destructor)) static void report_leaks(void) {
    if (!environment_flag("AF_LEAK_REPORT")) return;
    Text text = {0};
    size_t bytes = 0, count = 0;
    lock_acquire(&ledger.lock);
    EACH_LIVE_BUFFER (buffer) {
        if (buffer->use == USE_WORKSPACE) continue;
        text_append(&text, "  device %d: ", buffer->device);
        append_row(&text, buffer);
        bytes += buffer->bytes;
        count++;
    }
    lock_release(&ledger.lock);
    if (text.length) {
        print_fully(stderr, "libaf: still held at exit: %s in %zu %s buffer%s\n%.*s",
                    bytes_phrase(bytes).text, count, backend_title(), count == 1 ? "" : "s",
                    (int)text.length, text.data);
    }
    free(text.data);
}
