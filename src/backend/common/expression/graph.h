// Walks over graphs of pending arrays. Each takes its own locks, and is linear in the number of
// distinct arrays that it meets.
#pragma once

#include "backend/common/array/array.h"

typedef struct {
    int nodes, depth;
    size_t input_bytes;   // in the buffers of its stored arrays
    size_t hoarded_bytes; // in buffers that nothing but this graph keeps alive
} GraphSize;

GraphSize graph_measure(Array *root);

// A stored array in the buffer that the pending root will read, held by the call; or null.
Array *graph_input_in(Call *call, Array *root, const Buffer *buffer);

// Whether there is such an array. It may be called under a handle table's lock.
bool graph_reads(Array *root, const Buffer *buffer);

// Makes one operation that reads `input`, as graph_input_in gave it, read a copy of it instead.
void graph_replace_input(Array *root, Array *input, Array *equal);

// Finds the state of a loop that has never been evaluated: of the arrays that the user holds, the
// earliest that have the root's shape and lie at least `depth` operations above stored arrays and
// each other. Moves them to the front of `held`, and gives their number.
int graph_find_state(Array *root, int depth, Array **held, int count);

// Whether others hold a pending part of the root's graph.
bool graph_is_shared(Array *root);

// Of the arrays that the user and the call alone hold, those that share real work with the root and
// can share its pass. Moves them to the front of `held`, and gives their number.
int graph_find_peers(Array *root, Array **held, int count);

// Shows the root, and the arrays below each one for which `visit` gives true, the parts of a sparse
// array among them. `visit` runs under the lock, and must itself skip those that it has seen.
typedef bool Visitor(const Array *array, void *context);
void graph_visit(Array *root, Visitor *visit, void *context);

// In reuse.c. A part of the reductions' graphs that is better stored before them, held by the call;
// or null. Others hold it, and it either replaces an input that they have let go, as in
// `r = r - s * q`, or reads many, as a stencil does. The reductions' operands and the call's
// arguments do not count, since temporaries are still held there.
Array *graph_find_reused(Call *call, Array *const *reductions, int count);

// The rest are in ownership.c. The caller holds each root.

// Finds the roots that keep a hoard between them: see deferred.h. Moves them to the front, and
// gives their number. Roots in the graphs of the spared arrays are left out.
int graph_find_hoarders(Array **roots, int count, Array *const *spared, int spared_count);

// Whether the array and its buffer would be left to `holders` references, were the index maps in
// the roots' graphs stored, and their inputs with them.
bool graph_maps_alone_hold(Call *call, Array *const *roots, int count, Array *array, int holders);
