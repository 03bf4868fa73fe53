// The profile in words, and its table.
#include <stdlib.h>
#include <string.h>

#include "backend/common/diagnostics/activity.h"
#include "backend/common/runtime/session.h"

static const struct {
    const char *category, *words;
} causes[CAUSES] = {
    [CAUSE_CALL] = {"call"},
    [CAUSE_KERNEL] = {"kernel"},
    [COPY_SHARED] = {"copy", "a write copied the whole array, which something else shares"},
    [COPY_OLD_VALUE] = {"copy", "the whole array was copied to read its value from before a write"},
    [COPY_FOR_POINTER] = {"copy",
                          "the whole array was copied for a pointer: it is shared or a view"},
    [COPY_OTHERS] = {"copy", "a write in place copied the whole array for others that share it"},
    [CUT_DEPTH] = {"cut", "fusion was cut at the limit of an expression's depth"},
    [CUT_SIZE] = {"cut", "fusion was cut because the expression does not fit one kernel"},
    [CUT_MEMORY] = {"cut", "fusion was cut because the expression kept too much memory alive"},
    [CUT_EXPOSED] = {"cut", "fusion was cut because an input's memory is locked or wrapped"},
    [CUT_REDUCTION] = {"cut", "fusion was cut because a reduction must finish first"},
    [CUT_REPEATED] = {"cut", "fusion was cut to store a part that would be computed repeatedly"},
    [CUT_LAYOUT] = {"cut", "fusion was cut to index, reshape or transpose an expression"},
    [COMPILE_KERNEL] = {"compile", "a new kernel was compiled or loaded"},
    [COMPILE_PLAN] = {"compile", "a transform of a new size was planned"},
    [TRANSFER_UP] = {"transfer", "from the host"},
    [TRANSFER_DOWN] = {"transfer", "to the host"},
    [TRANSFER_ACROSS] = {"transfer", "an array moved to the active device"},
    [WAIT_DEVICE] = {"wait", "the host waited for the device"},
};

const char *cause_category(Cause cause) { return causes[cause].category; }

void family_describe(Text *text, const Family *family) {
    if (family->formula) formula_describe(text, family->formula, family->constants);
    else if (family->cause == CAUSE_CALL) text_append(text, "%s", family->function);
    else text_append(text, "%s: %s", cause_category(family->cause), causes[family->cause].words);
}

void shapes_describe(Text *text, const Shapes *shapes) {
    for (int i = 0; i < MOST_SHAPES && shapes->types[i]; i++) {
        text_append(text, "%s%s %s", i ? ", " : "", shape_phrase(shapes->dims[i]).text,
                    shapes->types[i]);
    }
}

// A line of the table: a row, or the sum of a family's lesser ones.
typedef struct {
    Row row;
    size_t merged;
} Line;

static bool has_queue(void) { return backend_id != AF_BACKEND_CPU; }

// On a GPU a wait is the device's work seen again, so a call is weighed without it.
static int64_t weight_of(const Line *line) {
    Figures figures = line->row.figures;
    return has_queue() ? MAXIMUM(figures.device, figures.own) : figures.host;
}

static int heavier_first(const void *a, const void *b) {
    return (weight_of(a) < weight_of(b)) - (weight_of(a) > weight_of(b));
}

static int by_family(const void *a, const void *b) {
    const Row *x = &((const Line *)a)->row, *y = &((const Line *)b)->row;
    if (x->family != y->family) return (uintptr_t)x->family < (uintptr_t)y->family ? -1 : 1;
    return x->is_mixed == y->is_mixed ? heavier_first(a, b) : x->is_mixed - y->is_mixed;
}

static void merge_into(Line *line, const Row *row) {
    add_figures(&line->row.figures, row->figures);
    line->merged++;
    line->row.is_mixed |= row->is_mixed;
    if (row->slowest <= line->row.slowest) return;
    line->row.slowest = row->slowest;
    line->row.site = row->site;
}

// A loop over many shapes must not hide in as many lines. Gives the number that are left.
static size_t merge_shapes(Line *lines, size_t count) {
    enum { LINES_OF_FAMILY = 3 };
    size_t kept = 0;
    qsort(lines, count, sizeof *lines, by_family);
    for (size_t i = 0; i < count; i++) {
        if (kept >= LINES_OF_FAMILY &&
            lines[kept - LINES_OF_FAMILY].row.family == lines[i].row.family) {
            merge_into(&lines[kept - 1], &lines[i].row);
        } else {
            lines[kept++] = lines[i];
        }
    }
    qsort(lines, kept, sizeof *lines, heavier_first);
    return kept;
}

static void append_time(Text *text, int64_t time, int width) {
    if (time >= 1000000000) text_append(text, "%*.2f s", MAXIMUM(width - 2, 0), (double)time / 1e9);
    else if (time >= 1000000)
        text_append(text, "%*.1f ms", MAXIMUM(width - 3, 0), (double)time / 1e6);
    else text_append(text, "%*.0f us", MAXIMUM(width - 3, 0), (double)time / 1e3);
}

enum { TIME_WIDTH = 9, INDENT = 2 * TIME_WIDTH + 23 };

static void append_figures(Text *text, Figures figures) {
    if (has_queue() && !figures.device) text_append(text, "%*s", TIME_WIDTH, "-");
    else append_time(text, has_queue() ? figures.device : figures.host, TIME_WIDTH);
    append_time(text, has_queue() ? figures.host : figures.own, TIME_WIDTH + 1);
    text_append(text, " %8zu %10s  ", figures.count,
                figures.bytes ? bytes_phrase(figures.bytes).text : "-");
}

static void append_line(Text *text, const Line *line) {
    const Row *row = &line->row;
    Cause cause = row->family->cause;
    append_figures(text, row->figures);
    family_describe(text, row->family);
    bool has_shapes = row->is_mixed || line->merged || row->shapes.types[0];
    if (cause == CAUSE_CALL) text_append(text, has_shapes ? " " : "");
    else text_append(text, "\n%*s", INDENT + 2, "");
    if (row->is_mixed) text_append(text, "many other shapes");
    else if (line->merged) text_append(text, "%zu other shapes", line->merged + 1);
    else shapes_describe(text, &row->shapes);
    if (cause != CAUSE_CALL) {
        text_append(text, "%s%s %s", has_shapes ? ", " : "",
                    cause == CAUSE_KERNEL ? "forced by" : "by", row->family->function);
    }
    for (int i = 0; row->site && i < (cause == CAUSE_CALL ? 1 : 2) && row->site->frames[i]; i++) {
        text_append(text, i ? ", from " : " in ");
        frame_describe(text, row->site->frames[i], true);
    }
    text_append(text, "\n");
}

// Shows up to `most` lines of each category among the causes, and sums up the rest.
static void append_section(Text *text, const Line *lines, size_t count, Cause first, Cause last,
                           int most, const char *counted, const char *title) {
    int shown[CAUSES] = {0};
    bool has_heading = false;
    Figures rest = {0};
    for (const Line *line = lines; line < lines + count; line++) {
        Cause cause = line->row.family->cause, category = first;
        if (cause < first || cause > last) continue;
        while (strcmp(cause_category(category), cause_category(cause)) != 0) category++;
        if (!has_heading) {
            text_append(text, "\n%*s %*s %8s %10s  %s\n", TIME_WIDTH,
                        has_queue() ? "device" : "time", TIME_WIDTH, has_queue() ? "host" : "own",
                        counted, "bytes", title);
        }
        has_heading = true;
        if (shown[category]++ < most) append_line(text, line);
        else add_figures(&rest, line->row.figures);
    }
    if (!rest.count) return;
    append_figures(text, rest);
    text_append(text, "the rest\n");
}

void profile_tabulate(Text *text, const Records *rows) {
    enum { MOST_CALLS = 10, MOST_KERNELS = 8, MOST_OF_COST = 3 };
    Line *lines = calloc(rows->count + 1, sizeof *lines);
    size_t count = 0;
    Figures all = {0};
    for (size_t i = 0; lines && i < rows->count; i++) {
        const Row *row = rows->all[i];
        if (row->figures.count) lines[count++].row = *row;
        if (row->family->cause == CAUSE_CALL) add_figures(&all, row->figures);
    }
    if (count) {
        count = merge_shapes(lines, count);
        text_append(text, "libaf: profile of the %s backend: ", backend_title());
        append_time(text, all.host, 0);
        text_append(text, " in %zu call%s", all.count, all.count == 1 ? "" : "s");
        if (all.device) {
            text_append(text, ", and by the device's events ");
            append_time(text, all.device, 0);
            text_append(text, " of work");
        }
        text_append(text, "\n");
        append_section(text, lines, count, CAUSE_CALL, CAUSE_CALL, MOST_CALLS, "calls", "function");
        append_section(text, lines, count, CAUSE_KERNEL, CAUSE_KERNEL, MOST_KERNELS, "runs",
                       "fused kernel");
        append_section(text, lines, count, CAUSE_KERNEL + 1, CAUSES - 1, MOST_OF_COST, "times",
                       "hidden cost");
    }
    free(lines);
}
