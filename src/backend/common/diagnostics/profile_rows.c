// Adding calls up in rows, writing them to the trace, and collecting the devices' times.
#include <stdlib.h>
#include <string.h>

#include "backend/common/diagnostics/activity.h"
#include "backend/common/diagnostics/json.h"
#include "backend/common/diagnostics/timeline.h"
#include "backend/common/runtime/session.h"
#include "backend/interface/services.h"
#include "backend/interface/stamps.h"
#include "base/environment.h"
#include "base/lock.h"
#include "base/output.h"

// Work whose time the device has yet to give, and the rows that it counts for, from the innermost.
typedef struct Awaited {
    struct Awaited *next;
    Interval interval;
    Shapes shapes;
    Row *rows[4];
} Awaited;

// A stamp, and the host's time when it was queued.
typedef struct {
    int serial; // the device's
    void *stamp;
    int64_t time;
} Epoch;

static Lock lock = LOCK_INITIALIZER;
static Records families, rows;
static Awaited *awaited, **last_awaited = &awaited;
static Epoch epochs[MAX_DEVICES];
static bool exiting;

// The trace

static void add_member(Text *events, const char *name, Text *value) {
    if (value->length) json_member(events, ",", name, value->data);
    free(value->data);
}

static void add_event(Text *events, const Family *family, const Shapes *dims,
                      const Frame *const *frames, size_t bytes, int64_t start, int64_t length,
                      int thread) {
    Text name = {0}, shapes = {0}, where = {0};
    family_describe(&name, family);
    timeline_start_event(events, name.data, 'X', start, thread);
    free(name.data);
    text_append(events, ",\"dur\":%.3f,\"cat\":\"%s\",\"args\":{\"%s\":\"%s\"",
                (double)length / 1000, cause_category(family->cause),
                family->cause == CAUSE_KERNEL ? "forced_by" : "function", family->function);
    if (bytes) text_append(events, ",\"bytes\":%zu", bytes);
    shapes_describe(&shapes, dims);
    add_member(events, "shape", &shapes);
    if (frames[0]) frame_describe(&where, frames[0], false);
    add_member(events, "caller", &where);
    text_append(events, "}}");
}

// Above every thread's number.
static int track_of(int device) { return (1 << 24) + (int)backend_id * MAX_DEVICES + device; }

// The devices' times

// Needs the lock.
static void collect_times(bool waits, Text *events) {
    while (awaited) {
        Interval interval = awaited->interval;
        const Epoch *epoch = &epochs[interval.device];
        int64_t length, offset;
        StampState state =
            backend_stamps_apart(interval.device, interval.start, interval.end, waits, &length);
        if (state == STAMP_AHEAD) return;
        for (int i = 0; state == STAMP_PASSED && i < COUNT_OF(awaited->rows); i++) {
            if (awaited->rows[i]) awaited->rows[i]->figures.device += length;
        }
        if (state == STAMP_PASSED && timeline_is_open(TIMELINE_PROFILE) && epoch->stamp &&
            backend_stamps_apart(interval.device, epoch->stamp, interval.start, false, &offset) ==
                STAMP_PASSED) {
            const Family *family = awaited->rows[0]->family;
            add_event(events, family, &awaited->shapes, family->frames, 0, epoch->time + offset,
                      length, track_of(interval.device));
        }
        backend_marker_free(interval.device, interval.start);
        backend_marker_free(interval.device, interval.end);
        Awaited *done = awaited;
        if (!(awaited = done->next)) last_awaited = &awaited;
        free(done);
    }
}

// An exit handler, which runs before the driver's own since it is added later.
static void collect_last_times(void) {
    Text events = {0};
    lock_acquire(&lock);
    exiting = true;
    collect_times(true, &events);
    lock_release(&lock);
    timeline_add(TIMELINE_PROFILE, &events);
}

void profile_meet_device(int device) {
    Text events = {0};
    int serial = backend_device(device)->serial + 1;
    lock_acquire(&lock);
    bool is_new = epochs[device].serial != serial;
    if (is_new) epochs[device] = (Epoch){serial, backend_stamp(device), timeline_now()};
    lock_release(&lock);
    if (!is_new) return;
    atexit(collect_last_times);
    timeline_start_event(&events, "thread_name", 'M', 0, track_of(device));
    text_append(&events, ",\"args\":{\"name\":\"%s device %d\"}}", backend_title(), device);
    timeline_add(TIMELINE_PROFILE, &events);
}

static void await(Activity *activity, Interval interval) {
    Awaited *entry = activity->call.row ? calloc(1, sizeof *entry) : NULL;
    if (!entry) {
        backend_marker_free(interval.device, interval.start);
        backend_marker_free(interval.device, interval.end);
        return;
    }
    entry->interval = interval;
    entry->shapes = span_at(activity, interval.span)->shapes;
    int count = 0;
    for (size_t at = interval.span; at; at = span_at(activity, at)->outer) {
        Row *row = span_at(activity, at)->row;
        if (row && count + 1 < COUNT_OF(entry->rows)) entry->rows[count++] = row;
    }
    entry->rows[count] = activity->call.row;
    *last_awaited = entry;
    last_awaited = &entry->next;
}

// Rows

// A long run may never repeat a shape, so a family's rows are limited. Null when memory ran out.
static Row *row_in(Family *family, Shapes shapes) {
    enum { MOST_ROWS = 1000, KEY_BYTES = offsetof(Row, is_mixed) + sizeof(bool) };
    Row key = {family, shapes}, *row = records_find(&rows, &key, KEY_BYTES);
    if (row) return row;
    if (family->row_count++ >= MOST_ROWS) key = (Row){family, .is_mixed = true};
    return intern(&rows, &key, KEY_BYTES, sizeof key);
}

// Null when memory ran out.
static Row *row_of(const Span *span, const char *function, const Frame *const *frames) {
    Family key = {function, span->formula, .cause = span->cause};
    if (span->cause != CAUSE_CALL) memcpy(key.frames, frames, sizeof key.frames);
    size_t known = families.count;
    size_t bytes = span->formula ? formula_constant_count(span->formula) * sizeof(Constant) : 0;
    Family *family =
        intern(&families, &key, offsetof(Family, cause) + sizeof key.cause, sizeof key + bytes);
    if (!family) return NULL;
    if (bytes && families.count > known) memcpy(family->constants, span->constants, bytes);
    else if (bytes) formula_compare(span->formula, family->constants, span->constants);
    return row_in(family, span->shapes);
}

void profile_add(Activity *activity, const Site *site) {
    static const Site nowhere;
    const Frame *const *frames = (site ? site : &nowhere)->frames;
    Text events = {0};
    int thread = timeline_is_open(TIMELINE_PROFILE) ? timeline_thread() : 0;
    lock_acquire(&lock);
    for (size_t number = 0; number <= activity->span_count; number++) {
        Span *span = span_at(activity, number);
        Row *row = span->row = row_of(span, activity->function, frames);
        free(span->constants);
        if (!row) continue;
        add_figures(&row->figures, span->figures);
        if (site && span->figures.host > row->slowest) {
            row->slowest = span->figures.host;
            row->site = site;
        }
        if (thread) {
            add_event(&events, row->family, &span->shapes, frames, span->figures.bytes, span->start,
                      span->end - span->start, thread);
        }
    }
    for (size_t i = 0; i < activity->interval_count; i++) await(activity, activity->intervals[i]);
    collect_times(exiting, &events);
    lock_release(&lock);
    if (thread) timeline_add(TIMELINE_PROFILE, &events);
    free(activity->spans);
    free(activity->intervals);
}

// A child prints a table of its own calls.
static void forget_parent(void) {
    for (size_t i = 0; i < rows.count; i++) ((Row *)rows.all[i])->figures = (Figures){0};
    awaited = NULL;
    last_awaited = &awaited;
}

bool profile_start(Call *call) {
    bool is_path = strpbrk(environment_path("AF_PROFILE").text, "./");
    if (is_path ? !timeline_open(call, TIMELINE_PROFILE, "AF_PROFILE")
                : !environment_flag("AF_PROFILE")) {
        return false;
    }
    pthread_atfork(NULL, NULL, forget_parent);
    profile_is_on = true;
    return true;
}

void profile_finish(void) {
    if (!is_profiling() || timeline_is_open(TIMELINE_PROFILE)) return;
    Text text = {0};
    lock_acquire(&lock);
    profile_tabulate(&text, &rows);
    lock_release(&lock);
    if (text.length) put_fully(stderr, text.data);
    free(text.data);
}
