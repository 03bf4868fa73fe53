// Moving the machine's current tile between memory and its registers.
#pragma once

#include "backend/cpu/expression/interpreter.h"
#include "backend/cpu/simd/moves.h"
#include "backend/cpu/walk.h"

static inline void fill(void *to, const void *element, int size, dim_t count) {
    mover_for(size)->copy(to, (const dim_t[]){1, 0}, element, (const dim_t[]){0, 0}, count, 1);
}

static inline dim_t wrap_coordinate(dim_t x, dim_t start, dim_t period) {
    x += start;
    return x < period ? x : x - period < period ? x - period : x % period;
}

// The coordinates at which a layout is addressed. The wrap may be null.
static inline Shape wrapped(const Wrap *wrap, Shape at) {
    for (int d = 0; wrap && d < AF_MAX_DIMS; d++) {
        if (wrap->periods.n[d])
            at.n[d] = wrap_coordinate(at.n[d], wrap->starts.n[d], wrap->periods.n[d]);
    }
    return at;
}

static inline char *tile_output(const Machine *machine, int result, int size) {
    const Program *program = machine->plan->program;
    return layout_address(&program->outputs[result],
                          wrapped(program_output_wrap(program, result), machine->at), size);
}

// The value of instruction `i`, which has no operands.
Value tile_load(Machine *machine, int i);

// Fills in a STEP_PERIODIC, and the panel of each STEP_TURNED that the tile lies in.
void tile_fill_period(Machine *machine, int i);
void tile_fill_panels(Machine *machine);

// Copies a result to its output, wherever that has not been done.
void tile_store(const Machine *machine, int result, bool streaming);
