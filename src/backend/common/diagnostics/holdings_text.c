// Writing holdings down: as the leak report, and as the snapshot.
#include <string.h>

#include "backend/common/diagnostics/holdings.h"
#include "backend/common/diagnostics/json.h"
#include "backend/common/runtime/session.h"

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static const Frame *const *frames_of(const Origin *origin) {
    static const Site nowhere;
    return (origin->site ? origin->site : &nowhere)->frames;
}

// The leak report

static void describe_memory(Text *text, Total total) {
    text_append(text, "%s", bytes_phrase(total_weight(total)).text);
    if (total.host_bytes <= total.bytes) return;
    text_append(text, " of records");
    if (total.bytes) text_append(text, " and %s of data", bytes_phrase(total.bytes).text);
}

static void describe_group(Text *text, const Group *group) {
    const HandleTable *table = group->place->origin->table;
    if (group->type) {
        text_append(text, "%s %s", shape_phrase(group->dims).text, group->type);
        if (strcmp(group->state, "stored") != 0) text_append(text, " (%s)", group->state);
    } else if (table) {
        text_append(text, "%s", table->noun);
    } else if (*group->scope.text) {
        text_append(text, "in the scope \"%s\"", group->scope.text);
    } else {
        text_append(text, "%s memory", group->state);
    }
    if (group->is_locked) text_append(text, ", locked by the user");
}

// Gives whether a frame lacks its line.
static bool describe_place(Text *text, Group *const *groups, size_t count) {
    enum { MOST_SHAPES = 3 };
    const Origin *origin = groups[0]->place->origin;
    Total total = groups[0]->place->total;
    const char *unknown =
        origins_are_recorded ? "an unfinished call" : "calls before AF_LEAK_REPORT was set";
    text_append(text, "  ");
    describe_memory(text, total);
    text_append(text, " in %zu %s%s from %s: ", total.count, origin->table ? "handle" : "buffer",
                plural(total.count), origin->function ? origin->function : unknown);
    for (size_t i = 0; i < MINIMUM(count, MOST_SHAPES); i++) {
        if (count > 1) text_append(text, "%s%zu of ", i ? "; " : "", groups[i]->total.count);
        describe_group(text, groups[i]);
        total.count -= groups[i]->total.count;
    }
    if (total.count) text_append(text, "; %zu of other shapes", total.count);
    bool lacks_line = false;
    for (const Frame *const *frame = frames_of(origin); *frame; frame++) {
        text_append(text, "\n    %s ", frame == frames_of(origin) ? "in" : "from");
        frame_describe(text, *frame, false);
        lacks_line = lacks_line || !(*frame)->file;
    }
    text_append(text, "\n");
    return lacks_line;
}

void holdings_describe(Call *call, Text *text, const char *heading) {
    const Holdings *holdings = holdings_survey(call);
    if (!holdings || !holdings->groups.count) return;
    Group *const *groups = (Group *const *)holdings->groups.all;
    size_t count = holdings->groups.count, buffers = 0;
    Total all = {0};
    for (size_t i = 0; i < count; i++) {
        *(groups[i]->place->origin->table ? &all.count : &buffers) += groups[i]->total.count;
        all.bytes += groups[i]->total.bytes;
        all.host_bytes += groups[i]->total.host_bytes;
    }
    text_append(text, "%s on the %s backend: ", heading, backend_title());
    describe_memory(text, all);
    text_append(text, " in %zu handle%s", all.count, plural(all.count));
    if (buffers) text_append(text, " and %zu buffer%s", buffers, plural(buffers));
    text_append(text, "\n");
    bool lacks_line = false;
    for (size_t i = 0, end = 0; i < count; i = end) {
        while (end < count && groups[end]->place == groups[i]->place) end++;
        lacks_line |= describe_place(text, groups + i, end - i);
    }
    if (lacks_line) {
        text_append(text, "  For the file and line of PROGRAM+0xADDRESS, compile with -g, or run "
                          "addr2line -Cfie PROGRAM 0xADDRESS on a copy that is not stripped.\n");
    }
}

// The snapshot

static void append_frame(Text *text, const Frame *frame) {
    json_member(text, "{", "function", frame->function);
    if (frame->file) json_member(text, ", ", "file", frame->file);
    else json_member(text, ", ", "module", frame->module);
    text_append(text, frame->file ? ", \"line\": %zu}" : ", \"address\": \"0x%zx\"}",
                (size_t)frame->position);
}

static void append_origin(Text *text, const Group *group) {
    const Frame *const *frames = frames_of(group->place->origin);
    if (group->type) {
        text_append(text, ", \"shape\": \"%s\", \"type\": \"%s\"", shape_phrase(group->dims).text,
                    group->type);
    }
    json_member(text, ", ", "caller", frames[0] ? frames[0]->function : NULL);
    text_append(text, ", \"stack\": [");
    for (int i = 0; frames[i]; i++) {
        if (i) text_append(text, ", ");
        append_frame(text, frames[i]);
    }
    text_append(text, "]");
}

// Lists the buffers that are in live_bytes, or those that are not.
static void append_buffers(Text *text, const Holdings *holdings, bool counted) {
    const char *separator = "";
    for (size_t i = 0; i < holdings->memory.count; i++) {
        const BufferFacts *buffer = &holdings->memory.buffers[i];
        if (counted != (buffer->use != USE_PINNED && buffer->use != USE_ADOPTED)) continue;
        const Group *holder = holdings->holders[i];
        const char *function = holder ? holder->place->origin->function : NULL;
        text_append(text,
                    "%s\n  {\"size\": %zu, \"requested\": %zu, \"device\": %d, \"call\": \"%s\", "
                    "\"kind\": \"%s\", \"pointer\": \"%p\", \"locked\": %s",
                    separator, buffer->bytes, buffer->requested, buffer->device,
                    function ? function : buffer->origin, buffer->kind, buffer->memory,
                    buffer->is_locked ? "true" : "false");
        if (buffer->scope) json_member(text, ", ", "scope", buffer->scope);
        if (holder) append_origin(text, holder);
        text_append(text, "}");
        separator = ",";
    }
}

static void append_handles(Text *text, const Holdings *holdings) {
    const char *separator = "";
    for (size_t i = 0; i < holdings->groups.count; i++) {
        const Group *group = holdings->groups.all[i];
        const Origin *origin = group->place->origin;
        if (!origin->table) continue;
        // The noun, without its article or the functions that make it.
        const char *kind = strchrnul(origin->table->noun, ' '), *end = strstr(kind, " from ");
        kind += *kind != '\0';
        text_append(
            text, "%s\n  {\"kind\": \"%.*s\", \"count\": %zu, \"bytes\": %zu, \"host_bytes\": %zu",
            separator, end ? (int)(end - kind) : -1, kind, group->total.count, group->total.bytes,
            group->total.host_bytes);
        if (group->state) json_member(text, ", ", "state", group->state);
        json_member(text, ", ", "call", origin->function);
        append_origin(text, group);
        text_append(text, "}");
        separator = ",";
    }
}

Text holdings_snapshot(Call *call) {
    Text text = {0};
    const Holdings *holdings = holdings_survey(call);
    if (!holdings) return text;
    text_append(&text, "{%s,\n \"buffers\": [", holdings->memory.figures);
    append_buffers(&text, holdings, true);
    text_append(&text, "],\n \"other_buffers\": [");
    append_buffers(&text, holdings, false);
    text_append(&text, "],\n \"handles\": [");
    append_handles(&text, holdings);
    text_append(&text, "]}\n");
    return text;
}
