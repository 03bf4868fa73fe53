// What the profiler's own files share. profile.c follows one call, profile_rows.c adds calls up and
// writes the trace, and profile_table.c prints the table. Times are in nanoseconds.
#pragma once

#include "backend/common/diagnostics/formula.h"
#include "backend/common/diagnostics/profile.h"
#include "backend/common/diagnostics/records.h"
#include "backend/common/diagnostics/site.h"

// The shapes by which rows are told apart: those of a call's first arguments, or else its result's.
enum { MOST_SHAPES = 2 };

typedef struct {
    Shape dims[MOST_SHAPES];
    const char *types[MOST_SHAPES]; // null where there is no more
} Shapes;

typedef struct {
    size_t count, bytes;
    int64_t host;   // from start to end
    int64_t own;    // the part of that which is in no inner span
    int64_t device; // between the device's own events
} Figures;

static inline void add_figures(Figures *sum, Figures more) {
    sum->count += more.count;
    sum->bytes += more.bytes;
    sum->host += more.host;
    sum->own += more.own;
    sum->device += more.device;
}

typedef struct {
    Cause cause;
    size_t outer; // the number of the span that it is in
    Shapes shapes;
    const Formula *formula;
    Constant *constants; // from malloc
    int64_t start, end;
    int64_t overhead; // the activity's, at its start
    Figures figures;
    struct Row *row;
} Span;

// Queued work, between two of a device's stamps.
typedef struct {
    int device;
    void *start, *end;
    size_t span;
} Interval;

// One call by the user. Span number n is spans[n - 1], and the call itself is number 0.
typedef struct {
    const char *function; // null outside a call
    Span call, *spans;
    size_t span_count, innermost;
    Interval *intervals, unfinished;
    size_t interval_count;
    int64_t overhead; // the profiler's own time so far
    const Array *first_argument;
    size_t operand_bytes;
    bool has_pending_argument, has_allocated;
} Activity;

static inline Span *span_at(Activity *activity, size_t number) {
    return number ? &activity->spans[number - 1] : &activity->call;
}

// Rows that differ only in their shapes.
typedef struct {
    const char *function;
    const Formula *formula;
    const Frame *frames[2]; // but for calls
    Cause cause;
    size_t row_count;
    Constant constants[];
} Family;

typedef struct Row {
    Family *family;
    Shapes shapes;
    bool is_mixed; // it has all the shapes for which the family had no more rows
    Figures figures;
    int64_t slowest;  // of calls: the longest one that has a site,
    const Site *site; // and that site
} Row;

// Reads AF_PROFILE, and gives whether it is on.
bool profile_start(Call *call);

void profile_call_begins(const char *function);
void profile_note_allocation(void);

// Ends the thread's activity, which must go to profile_add if it has a function. Gives whether it
// deserves a site.
bool profile_call_ends(Activity *activity);
void profile_add(Activity *activity, const Site *site);

// Before the device's first stamp: relates its clock to the host's.
void profile_meet_device(int device);

// Prints the table, if that was asked for.
void profile_finish(void);

// From profile_table.c.

// "call", "kernel", "copy", "cut", "compile", "transfer" or "wait".
const char *cause_category(Cause cause);

// What it is, without its shapes: a function, a formula, or a cost and its cause.
void family_describe(Text *text, const Family *family);
void shapes_describe(Text *text, const Shapes *shapes);

void profile_tabulate(Text *text, const Records *rows);
