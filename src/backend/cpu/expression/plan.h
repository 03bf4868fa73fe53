// How the interpreter runs a program: its steps, their registers, and the length of a tile.
#pragma once

#include "backend/common/expression/program.h"
#include "backend/cpu/simd/chains.h"

enum { ARENA_BYTES = 128 * BLOCK * sizeof(af_cdouble) };

typedef enum {
    STEP_NONE,     // the instruction is a link in a later one's chain
    STEP_CONSTANT, // or a load of one element; filled in once
    STEP_PERIODIC, // a load of one short row that repeats throughout; filled in once
    STEP_LOAD,
    STEP_POSITION,
    STEP_LOOP,
    STEP_CHAIN,
} StepKind;

// One for each instruction.
typedef struct {
    uint8_t kind, size; // of an element
    int8_t output;      // the output that it may be computed straight into, or -1
    bool in_a_row;      // of a load: see plan_is_in_a_row
    int home;           // where in the arena the value is kept
    Links links;        // a loop has only their operands
    union {
        Loop *loop;
        Chain *chain;
    };
} Step;

// All threads share it.
typedef struct {
    const Program *program;
    int tile;        // the most elements at a time
    bool spans_rows; // dimension 0 is so short that a tile takes in several runs of it
    Step steps[MAX_INSTRUCTIONS];
} Plan;

void plan_make(Plan *plan, const Program *program);

// Whether a tile's elements follow one another in the layout.
static inline bool plan_is_in_a_row(const Plan *plan, const Layout *layout) {
    if (!plan->spans_rows) return layout->strides.n[0] == 1;
    return shape_is_contiguous(plan->program->dims, layout->strides);
}
