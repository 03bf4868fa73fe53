// Following one call: its arguments, its spans, and the work that it queues.
#include <stdlib.h>
#include <string.h>

#include "backend/common/diagnostics/activity.h"
#include "backend/common/diagnostics/timeline.h"
#include "backend/common/expression/expression.h"
#include "backend/interface/services.h"
#include "backend/interface/stamps.h"

atomic_bool profile_is_on;

static _Thread_local Activity current;

static bool function_starts(const char *start) {
    return strncmp(current.function, start, strlen(start)) == 0;
}

static bool picks_elements(void) {
    return function_starts("af_index") || function_starts("af_lookup");
}

static void add_shape(Shapes *shapes, Shape dims, af_dtype type) {
    int i = 0;
    while (i < MOST_SHAPES && shapes->types[i]) i++;
    if (i == MOST_SHAPES) return;
    shapes->dims[i] = dims;
    shapes->types[i] = type_name(type);
}

void profile_call_begins(const char *function) {
    current = (Activity){.function = function, .call = {.cause = CAUSE_CALL, .figures.count = 1}};
    current.call.start = timeline_now();
}

void profile_note_allocation(void) { current.has_allocated = true; }

void profile_note_array(const Array *array, bool is_result) {
    if (!current.function || (!is_result && array == current.first_argument)) return;
    if (!is_result || !current.call.shapes.types[0])
        add_shape(&current.call.shapes, array->dims, array->type);
    if (!is_result && !current.first_argument) current.first_argument = array;
    if (!is_result && !array_is_stored(array)) current.has_pending_argument = true;
    if (array_is_sparse(array)) {
        for (int i = 0; i < MAX_OPERANDS; i++)
            current.operand_bytes += array_bytes(array->inputs[i]);
    } else if (array_is_stored(array) && (is_result || !picks_elements())) {
        current.operand_bytes += array_bytes(array);
    }
}

// Spans

static bool is_transfer(Cause cause) { return cause >= TRANSFER_UP && cause <= TRANSFER_ACROSS; }

// `since` is when the profiler began to prepare it, or 0.
static size_t open_span(Span span, int64_t since) {
    // The steps of a transfer are not told apart.
    bool is_wanted = current.function && !is_transfer(span_at(&current, current.innermost)->cause);
    Span *place = is_wanted ? APPENDED(current.spans, current.span_count) : NULL;
    if (!place) {
        free(span.constants);
        return 0;
    }
    span.figures.count = 1;
    span.outer = current.innermost;
    span.start = timeline_now();
    if (since) current.overhead += span.start - since;
    span.overhead = current.overhead;
    *place = span;
    return current.innermost = current.span_count;
}

static void finish(Span *span) {
    span->end = timeline_now();
    span->figures.host = span->end - span->start - (current.overhead - span->overhead);
    span->figures.own += span->figures.host;
}

// A jump out of FFTW leaves inner ones open.
void profile_close(size_t number) {
    while (current.innermost >= number) {
        Span *span = span_at(&current, current.innermost);
        finish(span);
        span_at(&current, span->outer)->figures.own -= span->figures.host;
        current.innermost = span->outer;
    }
}

size_t profile_open_cost(Cause cause, const Array *array) {
    // What a function cuts among its own steps is nothing that the user could change.
    bool is_internal = cause >= CUT_DEPTH && cause <= CUT_LAYOUT && cause != CUT_EXPOSED &&
                       cause != CUT_MEMORY && current.first_argument &&
                       !current.has_pending_argument;
    // The outer cause is the one to act on.
    Cause outer = span_at(&current, current.innermost)->cause;
    if (!cause || is_internal || outer > CAUSE_KERNEL || !array_elements(array)) return 0;
    Span span = {.cause = cause, .figures.bytes = array_bytes(array)};
    add_shape(&span.shapes, array->dims, array->type);
    return open_span(span, 0);
}

size_t profile_open_bytes(Cause cause, size_t bytes) {
    return open_span((Span){.cause = cause, .figures.bytes = bytes}, 0);
}

size_t profile_open_blocking(Call *call, Cause cause, size_t bytes) {
    if (!call->error) backend_synchronize(call, call->device);
    return profile_open_bytes(cause, bytes);
}

// Views of one buffer, as in a stencil, count for no more than all of it.
static size_t bytes_read(const Program *program) {
    size_t read[MAX_INPUTS] = {0}, total = 0;
    for (const Instruction *at = program->code; at < program->code + program->length; at++) {
        if (at->op != OP_LOAD) continue;
        const Layout *input = &program->inputs[at->operands[0]];
        size_t bytes = (size_t)type_size(at->type);
        for (int d = 0; d < AF_MAX_DIMS; d++)
            bytes *= input->strides.n[d] ? (size_t)program->dims.n[d] : 1;
        int first = 0;
        while (program->inputs[first].buffer != input->buffer) first++;
        bytes = MINIMUM(bytes, input->buffer->requested - read[first]);
        read[first] += bytes;
        total += bytes;
    }
    return total;
}

size_t profile_open_kernel(const Program *program, const Reduction *reduction, int dim) {
    int64_t since = timeline_now();
    Span span = {.cause = CAUSE_KERNEL,
                 .formula = formula_of(program, reduction, dim),
                 .constants = calloc((size_t)program->constant_count + 1, sizeof(Constant)),
                 .figures.bytes = bytes_read(program)};
    if (!span.formula || !span.constants) {
        free(span.constants);
        return 0;
    }
    for (int i = 0; i < program->constant_count; i++)
        span.constants[i].value = program->constants[i];
    Shape written = !reduction         ? program->dims
                    : dim == EVERY_DIM ? shape_column(1)
                                       : shape_with(program->dims, dim, 1);
    for (int r = 0; r < program->result_count; r++)
        span.figures.bytes += shape_elements(written) * type_size(program_result_type(program, r));
    add_shape(&span.shapes, program->dims, program_result_type(program, 0));
    return open_span(span, since);
}

Cause profile_cause_of_storing(const Array *array) {
    bool rearranges = current.function && array == current.first_argument && array_depth(array) &&
                      (picks_elements() || function_starts("af_moddims") ||
                       function_starts("af_flat") || function_starts("af_reorder") ||
                       function_starts("af_transpose") || function_starts("af_tile"));
    return rearranges ? CUT_LAYOUT : CAUSE_NONE;
}

// The device's time

void profile_stamp_start(int device) {
    if (!current.function || current.unfinished.start) return;
    profile_meet_device(device);
    current.unfinished = (Interval){device, backend_stamp(device), NULL, current.innermost};
}

void profile_stamp_end(void) {
    Interval interval = current.unfinished;
    if (!interval.start) return;
    current.unfinished.start = NULL;
    interval.end = backend_stamp(interval.device);
    Interval *place = interval.end ? APPENDED(current.intervals, current.interval_count) : NULL;
    if (place) {
        *place = interval;
        return;
    }
    backend_marker_free(interval.device, interval.start);
    if (interval.end) backend_marker_free(interval.device, interval.end);
}

bool profile_call_ends(Activity *activity) {
    enum { NOTABLE = 20000 }; // nanoseconds, beside which finding the site costs little
    activity->function = current.function;
    if (!current.function) return false;
    profile_stamp_end();
    profile_close(1);
    finish(&current.call);
    // Any other kernel is taken to read the arguments and write the results once.
    size_t bytes = 0;
    for (size_t i = 0; i < current.span_count; i++) {
        const Span *span = &current.spans[i];
        if (span->cause == CAUSE_KERNEL || is_transfer(span->cause)) bytes += span->figures.bytes;
    }
    bool has_computed = current.has_allocated && !function_starts("af_assign") &&
                        !function_starts("af_create_handle");
    current.call.figures.bytes = MAXIMUM(bytes, has_computed ? current.operand_bytes : 0);
    *activity = current;
    current = (Activity){0};
    return activity->span_count || activity->interval_count ||
           activity->call.figures.host > NOTABLE;
}
