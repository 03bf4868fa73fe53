// Runs a program a tile at a time: each instruction is a vectorised loop over a few hundred
// elements, and its result stays in the first-level cache for the next.
#pragma once

#include <stdalign.h>

#include "backend/common/program.h"
#include "backend/cpu/simd/loops.h"

enum { ARENA_BYTES = MAX_INSTRUCTIONS * BLOCK * sizeof(af_cdouble) };

// How a program runs. All threads share it.
typedef struct {
    const Program *program;
    int tile;        // the most elements at a time
    bool spans_rows; // dimension 0 is so short that a tile takes in several runs of it
    struct {
        Loop *loop;
        int home;   // where in the arena the value is kept
        int output; // the output that it may be computed straight into, or -1
    } steps[MAX_INSTRUCTIONS];
} Plan;

void plan_make(Plan *plan, const Program *program);

// The elements of the first result, where they are simply stored one after another; else null.
const void *plan_stored_elements(const Plan *plan);

// One thread's state.
typedef struct {
    const Plan *plan;
    Shape at; // where the current tile starts
    Value values[MAX_INSTRUCTIONS];
    alignas(64) char arena[ARENA_BYTES];
} Machine;

void machine_start(Machine *machine, const Plan *plan);

// Both work on one tile, of the elements from the linear position `position` up to at most `end`,
// and return its length.

// Writes every result to its output, past the caches if `streaming`.
dim_t machine_store(Machine *machine, dim_t position, dim_t end, bool streaming);

// Points *elements at the first result, in a row, until the machine runs again.
dim_t machine_read(Machine *machine, dim_t position, dim_t end, const void **elements);
