// What all walks over graphs share. Only this folder includes it.
#pragma once

#include "backend/common/array/array.h"
#include "base/lock.h"

// Guards the inputs of every pending array, and what walks write down in them.
extern Lock graph_lock;

// A walk starts by raising this. An array's `note` holds only while its `visit` equals it.
extern uint64_t graph_walk;

// The same for a survey, and an array's `edges`.
extern uint64_t graph_survey;

// Whether working the array out costs no more than loading it.
static inline bool is_free(const Array *array) {
    while (array->op == OP_REMAP || array->op == OP_BROADCAST) array = array->inputs[0];
    return !array->inputs[0] || (!array->input_bytes && !array->reduces && array->nodes <= 4);
}

// The parts of a graph that only some roots hold, and that therefore end when those are stored. A
// survey may be made in the middle of another walk.
typedef struct {
    int shared;       // arrays that it came to, that others hold too, and that are not free
    int stored_count; // of its own, as far as there is room
    Array *stored[MAX_INPUTS];
} Survey;

void survey_start(Survey *survey);

// Takes in what is below a root. A part of its own is no longer marked as computed, since nothing
// else can need it again. The list of deferred reductions does not count as a holder.
void survey_add(Survey *survey, Array *root);

// A whole survey of one root.
bool survey_finds_shared(Array *root);

// The edge by which a pending root will read the buffer, or null. The caller has the lock.
Array **walk_to_buffer(Array *root, const Buffer *buffer);

// After a pass that did not run, so that the next try does not store its parts.
void walk_forget_computing(Array *const *roots, int count);

// Starts a walk that looks for peers of the roots: arrays outside their graphs that share a part of
// those at least `depth` deep, and need neither a root nor another reduction first.
void walk_mark_shared(Array *const *roots, int count, int depth);
bool walk_is_peer(Array *array);
