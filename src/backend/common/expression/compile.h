// Compiling graphs of pending arrays into programs, and storing what those compute.
#pragma once

#include "backend/common/array/array.h"

typedef enum {
    TO_STORE,         // each root gets a buffer of its own
    TO_WRITE,         // the one root goes to a layout that the caller has
    TO_REDUCE,        // the one root goes to a reduction
    TO_STORE_REDUCED, // the roots are sibling reductions, and the results are their inputs
} Purpose;

// One pass over memory.
typedef struct {
    Purpose purpose;
    bool may_overwrite; // for TO_STORE: see overwrite.h
    bool is_too_large;  // for one program, which is why something is needed
    int root_count, needed_count;
    Array *roots[MAX_OUTPUTS];
    Array *needed[MAX_OUTPUTS];
    Program program;
} Pass;

// Compiles the roots into a program over `dims`, to which they must broadcast, and has the call
// hold the arrays that it reads. Roots that do not fit beside the first are dropped. The outputs'
// layouts are left to the caller; see program_collapse.
//
// Gives false where `needed` lists arrays, held by the call, that are to be stored before another
// try: those that would be computed twice, reductions, or the largest part of a graph that is too
// big for one program. A single operation on stored arrays always compiles.
//
// With TO_STORE an output's buffer is null, or a reference to an input that ends with the roots'
// storing. The caller must compute into that one, and call compile_finish.
bool compile(Call *call, Pass *pass, Shape dims);

// Makes each root a stored array over its buffer, or with `failed` leaves it pending. Either way it
// takes over the references to the buffers, which may be null on failure.
void compile_finish(const Pass *pass, Buffer *const *buffers, bool failed);
