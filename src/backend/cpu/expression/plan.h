// How the interpreter runs a program: its steps, their registers, and the length of a tile.
#pragma once

#include "backend/cpu/native/native.h"
#include "backend/cpu/simd/folds.h"

// Rows shorter than these cost less to gather than to take one at a time, or in pieces.
enum { SHORT_ROW = 3 * BLOCK, SHORT_LINE = LONGEST_GROUPED_ROW, SHORT_SEAMED_ROW = 10 * BLOCK };

// Enough for any program that folds no lines.
enum { ARENA_BYTES = MAX_VALUE_BYTES * BLOCK };

// What becomes of the results.
typedef enum {
    PLAN_STORE,
    PLAN_READ,   // the caller reads them
    PLAN_ALONG,  // they are folded into one block of totals each
    PLAN_ACROSS, // each element is folded into a total of its own
} PlanMode;

// How often a value changes. Unless it moves, one block of it is enough.
typedef enum { INVARIANT, UNIFORM_IN_TILE, MOVING } Motion;

typedef enum {
    STEP_CONSTANT,
    STEP_LOAD,
    STEP_PERIODIC, // a load of one short row that repeats throughout; filled in once
    STEP_TURNED,   // a load of memory that runs along dimension 1, through a transposed panel
    STEP_POSITION,
    STEP_LOOP,
    STEP_FOLD,
    STEP_NATIVE, // done by a segment
} StepKind;

// One for each instruction.
typedef struct {
    uint8_t kind, motion, size; // of an element
    int8_t output;              // the output that a loop may compute straight into, or -1
    bool in_place;              // of a load: it seldom needs its register
    bool spread;                // it does not move, but is needed as a whole tile
    int home;                   // where in the arena the value is kept
    union {
        Loop *loop;
        const Fold *fold;
    };
} Step;

typedef enum { SLOT_OPERAND, SLOT_HOME, SLOT_OUTPUT, SLOT_TOTALS, SLOT_LAG } SlotKind;

typedef struct {
    uint16_t value;
    uint8_t kind, result;
} SlotUse;

// Instructions that run as one loop of native code.
typedef struct {
    NativeCode *code;
    NativeLoop *loop;
    int first_slot, slot_count;
    bool may_overrun; // a last block that is not whole can be run like the others
} Segment;

enum { MAX_SEGMENTS = 16, FIRST_SEGMENT = MAX_INSTRUCTIONS, MAX_PLAN_SLOTS = 2 * MAX_SLOTS };

// Where a layout that wraps along dimension 0 ends a tile.
typedef struct {
    dim_t start, period;
} Seam;

// All threads share it.
typedef struct {
    const Program *program;
    PlanMode mode;
    const Reduced *reduced;          // one a result, unless the mode is PLAN_STORE
    const Fold *folds[MAX_SIBLINGS]; // likewise
    int tile;                        // the most elements at a time
    int panel_rows;                  // of each STEP_TURNED, or 0 without one
    size_t arena_bytes;
    bool spans_rows; // dimension 0 is so short that a tile takes in several runs of it
    bool overwrites; // an output is also an input
    // By bit: the outputs in which a tile's elements follow one another, and the results that
    // segments store or fold themselves, and those that they fold a block late.
    uint32_t outputs_in_a_row, sunk, lagging;
    int seam_count, order_count, segment_count;
    Step steps[MAX_INSTRUCTIONS];
    // What a tile runs: instructions, and segments from FIRST_SEGMENT up.
    uint16_t order[MAX_INSTRUCTIONS + 1];
    Seam seams[MAX_INPUTS + MAX_OUTPUTS];
    Segment segments[MAX_SEGMENTS];
    SlotUse slots[MAX_PLAN_SLOTS];
} Plan;

void plan_make(Plan *plan, const Program *program, PlanMode mode, const Reduced *reduced);
void plan_end(Plan *plan);

static inline const Fold *fold_for(af_dtype type, Reducer reducer) {
    return ISA_CHOSEN(Folds, folds)->folds[type][reducer];
}

// The elements that a STEP_PERIODIC keeps, so that a tile may start anywhere in the row.
static inline int plan_period_room(const Plan *plan) {
    return ROUND_UP(plan->tile, BLOCK) + (int)ROUND_UP(plan->program->dims.n[0], BLOCK);
}

// From one row of a panel to the next: not a power of two, and room for a last block to overrun.
static inline int plan_panel_pitch(const Plan *plan) { return plan->tile + BLOCK; }

// The parts of plan_make.

// Sets the order, with loops gathered into segments wherever those have code.
void plan_segments(Plan *plan);

// Gives each value its home, and chooses the tile.
void plan_registers(Plan *plan);
