// Moving the machine's current tile between memory and its registers.
#pragma once

#include "backend/cpu/expression/interpreter.h"
#include "backend/cpu/simd/moves.h"
#include "backend/cpu/walk.h"

static inline void fill(void *to, const void *element, int size, dim_t count) {
    mover_for(size)->fill(to, element, count);
}

static inline dim_t wrap_coordinate(dim_t x, dim_t start, dim_t period) {
    x += start;
    return x < period ? x : x - period < period ? x - period : x % period;
}

// The coordinate at which a layout is addressed. The wrap may be null.
static inline dim_t wrapped(const Wrap *wrap, int d, dim_t x) {
    return wrap && wrap->periods.n[d] ? wrap_coordinate(x, wrap->starts.n[d], wrap->periods.n[d])
                                      : x;
}

// Where the tile starts in a layout.
static inline dim_t tile_offset(const Machine *machine, const Layout *layout, const Wrap *wrap) {
    const dim_t *at = machine->at.n, *strides = layout->strides.n;
    if (!wrap && machine->plan->program->rank == 2)
        return layout->offset + at[0] * strides[0] + at[1] * strides[1];
    dim_t offset = layout->offset + wrapped(wrap, 0, at[0]) * strides[0];
    for (int d = 1; d < machine->plan->program->rank; d++)
        offset += wrapped(wrap, d, at[d]) * strides[d];
    return offset;
}

static inline char *tile_output(const Machine *machine, int result, int size) {
    const Program *program = machine->plan->program;
    const Layout *output = &program->outputs[result];
    return (char *)output->buffer->memory +
           tile_offset(machine, output, program_output_wrap(program, result)) * size;
}

// Whether a load can read the tile where it lies, as *value then does. Its last block may run past
// the tile, but not past the buffer.
static inline bool tile_reads_in_place(Machine *machine, int i, Value *value) {
    const Program *program = machine->plan->program;
    int operand = program->code[i].operands[0], size = machine->plan->steps[i].size;
    const Layout *layout = &program->inputs[operand];
    dim_t offset = tile_offset(machine, layout, program_input_wrap(program, operand));
    *value = (Value){(char *)layout->buffer->memory + offset * size, BLOCK};
    machine->ahead = (const char *)value->data + machine->length * size;
    return (size_t)((offset + machine->padded) * size) <= layout->buffer->bytes;
}

// The value of instruction `i`, which has no operands and is not read in place.
Value tile_load(Machine *machine, int i);

// Fills in a STEP_PERIODIC, and the panel of each STEP_TURNED that the tile lies in.
void tile_fill_period(Machine *machine, int i);
void tile_fill_panels(Machine *machine);

// Copies a result to its output, wherever that has not been done.
void tile_store(const Machine *machine, int result, bool streaming);
