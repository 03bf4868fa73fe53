// Walks over graphs of pending arrays. Each takes the graph's lock, and is linear in the number of
// distinct arrays that it meets.
#pragma once

#include "backend/common/array/array.h"

typedef struct {
    int nodes;
    size_t hoarded_bytes; // in buffers that nothing but this graph keeps alive
} GraphSize;

GraphSize graph_measure(Array *root);

// A stored array in the buffer that the pending root will read, held by the call; or null.
Array *graph_input_in(Call *call, Array *root, const Buffer *buffer);

// Makes one operation that reads `input`, as graph_input_in gave it, read a copy of it instead.
void graph_replace_input(Array *root, Array *input, Array *equal);

// Compiles the roots into a program over `dims`, to which they must broadcast, and has the call
// hold the arrays that it reads. Leaves the outputs to the caller; see program_collapse.
//
// Returns null when the program is ready. Otherwise it returns a pending array, held by the call,
// to be stored before another try: one that would be computed twice, or the largest part of a
// graph that is too big for one program. A single operation on stored arrays always compiles.
//
// With `storing` and one root, a ready program may come with a reference in outputs[0].buffer: an
// input that ends with the root's storing. The caller must compute into it and call graph_store.
Array *graph_compile(Call *call, Program *program, Array *const *roots, int count, Shape dims,
                     bool storing);

// Merges the dimensions that all inputs and the first `outputs` outputs allow to be merged.
void program_collapse(Program *program, int outputs);

// Makes a pending array a stored one. Takes over the reference to the buffer.
void graph_store(Array *array, Buffer *buffer);
