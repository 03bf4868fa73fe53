// What all walks over graphs share. Only this folder includes it.
#pragma once

#include "backend/common/array/array.h"
#include "base/shard.h"

// The inputs of a pending array, and what walks write down in it, are guarded by the locks of all
// its shards. A leaf is an array without inputs, stored or not. Any thread's graphs may share one,
// so it lends them no shards, and only the holder of the graph's lock writes notes in it.
//
// A thread compiles its own small graphs under its shard's lock alone. Every other walk takes the
// graph's lock, and then covers each root, which adds the locks of its shards until the release.
void graph_acquire(void);
void graph_cover(const Array *root);
void graph_cover_all(Array *const *roots, int count);
void graph_release(void);

// A walk starts by raising this. An array's `note` holds only while its `visit` equals it.
extern uint64_t graph_walk;

// The same for a survey, and an array's `edges`.
extern uint64_t graph_survey;

// Whether working the array out costs no more than loading it.
static inline bool is_free(const Array *array) {
    while (array->op == OP_REMAP || array->op == OP_BROADCAST) array = array->inputs[0];
    return !array->inputs[0] || (!array->input_bytes && !array->reduces && array->nodes <= 4);
}

// Whether the array is a copy of stored elements that lie apart, which are slow to read.
static inline bool is_stepped(const Array *array) {
    const Array *input = array->inputs[0];
    return array->op == OP_REMAP && array_is_stored(input) && input->dims.n[0] > 1 &&
           input->layout.strides.n[0] != 1;
}

// The parts of a graph that only some roots hold, and that therefore end when those are stored. A
// survey may be made in the middle of another walk.
typedef struct {
    uint64_t number;
    bool finds_stored; // which needs the graph's lock
    int shared;        // arrays that it came to, that others hold too, and that are not free
    int stored_count;  // of its own, as far as there is room
    size_t read_bytes, widest_read; // of the stored arrays that it came to, and again for each map
    Array *stored[MAX_INPUTS];
} Survey;

// `number` is one that no survey has had.
void survey_start(Survey *survey, uint64_t number, bool finds_stored);

// Takes in what is below a root. A part of its own is no longer marked as computed, since nothing
// else can need it again. The list of deferred reductions does not count as a holder.
void survey_add(Survey *survey, Array *root);

// A whole survey of one root.
bool survey_finds_shared(Array *root, uint64_t number);

// These need the graph's lock, and cover the arrays that they are given.

// The edge by which a pending root will read the buffer, or null.
Array **walk_to_buffer(Array *root, const Buffer *buffer);

// After a pass that did not run, so that the next try does not store its parts.
void walk_forget_computing(Array *const *roots, int count);

// Starts a walk that looks for peers of the roots: arrays outside their graphs that share a part of
// those at least `depth` deep, and need neither a root nor another reduction first.
void walk_mark_shared(Array *const *roots, int count, int depth);
bool walk_is_peer(Array *array);
