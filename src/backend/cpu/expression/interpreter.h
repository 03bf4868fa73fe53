// Runs a program a tile at a time: each step is a vectorised loop over a few kilobytes, or a
// segment of native code, and what it leaves for the next stays in the first-level cache.
#pragma once

#include <stdalign.h>

#include "backend/cpu/expression/plan.h"

// One thread's state.
typedef struct {
    const Plan *plan;
    char *arena;
    dim_t position, length; // of the current tile
    dim_t padded;           // its length in whole blocks
    Shape at;               // where it starts, as coordinates
    Shape panel;            // where the panels start
    const char *ahead;      // what follows the last load that was read in place
    alignas(64) uint64_t last_totals[MAX_SIBLINGS][BLOCK]; // of a block that is not whole
    float lags[MAX_SIBLINGS][BLOCK];
    Value values[MAX_INSTRUCTIONS];
} Machine;

// The arena has the plan's bytes, and starts on a cache line.
void machine_start(Machine *machine, const Plan *plan, char *arena);

// Each works on one tile, of the elements from the linear position `position` up to at most `end`,
// and returns its length.

// Writes every result to its output, past the caches if `streaming`.
dim_t machine_store(Machine *machine, dim_t position, dim_t end, bool streaming);

// Leaves each result in a row at machine_result, until the machine runs again.
dim_t machine_read(Machine *machine, dim_t position, dim_t end);

// Folds each result into its totals, as the plan's mode says.
dim_t machine_fold(Machine *machine, dim_t position, dim_t end, void *const *totals);

static inline const char *machine_result(const Machine *machine, int result) {
    return machine->values[machine->plan->program->results[result]].data;
}

// Folds each row into a total of its own, like the fold's `along`, but fast for short rows too.
void fold_rows(const Fold *fold, int size, Totals totals, const char *in, dim_t width, dim_t rows,
               dim_t pitch, dim_t first);
