// Runs a program a tile at a time: each instruction is a vectorised loop over a few
// kilobytes, and its result stays in the first-level cache for the next.
#pragma once

#include <stdalign.h>

#include "backend/cpu/expression/plan.h"

// One thread's state.
typedef struct {
    const Plan *plan;
    dim_t position;    // where the current tile starts
    Shape at;          // the same, as coordinates
    const char *ahead; // what follows the last load that was read in place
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
