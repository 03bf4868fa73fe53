// Cutting a program into routines of native code.
//
// What cannot be native, such as a rare function or a line's fold, divides the program into stages.
// A stage runs its interpreted steps, and then all of its native ones as one segment.
#include <string.h>

#include "backend/cpu/expression/plan.h"

typedef struct {
    Plan *plan;
    int slot_count;
    bool native[MAX_INSTRUCTIONS];
    bool escapes[MAX_INSTRUCTIONS]; // a step outside its segment reads it
    uint16_t stages[MAX_INSTRUCTIONS];
    // Of the routine that is being made.
    int16_t places[MAX_INSTRUCTIONS];
    Routine routine;
} Cutter;

// Gives the last stage of all.
static int assign_stages(Cutter *cutter) {
    const Plan *plan = cutter->plan;
    const Program *program = plan->program;
    int last = 0;
    for (int i = 0; i < program->length; i++) {
        const Instruction *instruction = &program->code[i];
        const uint16_t *operands = instruction->operands;
        bool native = plan->steps[i].kind == STEP_LOOP && plan->steps[i].motion == MOVING &&
                      native_supports(instruction->op, program->code[operands[0]].type);
        int stage = 0;
        for (int k = 0; k < instruction->arity; k++)
            stage = MAXIMUM(stage,
                            cutter->stages[operands[k]] + (!native && cutter->native[operands[k]]));
        cutter->native[i] = native = native && stage < MAX_SEGMENTS - 1;
        cutter->stages[i] = (uint16_t)stage;
        cutter->escapes[i] = false;
        for (int k = 0; k < instruction->arity; k++)
            cutter->escapes[operands[k]] |= !native || cutter->stages[operands[k]] != stage;
        last = MAXIMUM(last, stage);
    }
    return last;
}

// Gives -1 where there is no room.
static int add_slot(Cutter *cutter, SlotKind kind, int value, int result, bool fixed) {
    Routine *routine = &cutter->routine;
    if (routine->slot_count == MAX_SLOTS || cutter->slot_count == MAX_PLAN_SLOTS) return -1;
    cutter->plan->slots[cutter->slot_count++] = (SlotUse){(uint16_t)value, kind, (uint8_t)result};
    routine->fixed[routine->slot_count] = fixed;
    return routine->slot_count++;
}

static bool add_sink(Cutter *cutter, SlotKind slot_kind, SinkKind kind, int value, int result) {
    Routine *routine = &cutter->routine;
    bool fixed = slot_kind == SLOT_TOTALS && cutter->plan->mode == PLAN_ALONG;
    int slot = add_slot(cutter, slot_kind, value, result, fixed);
    if (slot < 0 || routine->sink_count == MAX_SINKS) return false;
    routine->sinks[routine->sink_count++] =
        (Sink){(uint16_t)cutter->places[value], (uint16_t)slot, kind};
    return kind != SINK_LAGGING_SUM || add_slot(cutter, SLOT_LAG, value, result, true) >= 0;
}

// Arithmetic that is uniform in a tile, as on a line's total, is redone by each segment that needs
// it, before its loop.
static bool is_hoisted(const Plan *plan, int value) {
    const Instruction *code = plan->program->code;
    return plan->steps[value].kind == STEP_LOOP && plan->steps[value].motion == UNIFORM_IN_TILE &&
           native_hoists(code[value].op, code[code[value].operands[0]].type);
}

static bool add_instruction(Cutter *cutter, int i);

// Has the routine load a value from outside it, unless it has the value already or can make it.
static bool add_operand(Cutter *cutter, int value) {
    if (cutter->places[value] >= 0) return true;
    if (is_hoisted(cutter->plan, value)) return add_instruction(cutter, value);
    Routine *routine = &cutter->routine;
    int slot =
        add_slot(cutter, SLOT_OPERAND, value, 0, cutter->plan->steps[value].motion != MOVING);
    cutter->places[value] = (int16_t)routine->length;
    routine->code[routine->length++] =
        (Instruction){OP_LOAD, cutter->plan->program->code[value].type, 0, {(uint16_t)slot}};
    return slot >= 0;
}

static bool add_instruction(Cutter *cutter, int i) {
    Routine *routine = &cutter->routine;
    Instruction instruction = cutter->plan->program->code[i];
    for (int k = 0; k < instruction.arity; k++) {
        if (!add_operand(cutter, instruction.operands[k])) return false;
        instruction.operands[k] = (uint16_t)cutter->places[instruction.operands[k]];
    }
    cutter->places[i] = (int16_t)routine->length;
    routine->code[routine->length++] = instruction;
    return true;
}

// The sink that folds a result, or SINK_STORE if there is none.
static SinkKind folding_sink(const Plan *plan, int result) {
    static const SinkKind sinks[REDUCER_COUNT] = {
        [REDUCE_SUM] = SINK_SUM, [REDUCE_MIN] = SINK_MIN, [REDUCE_MAX] = SINK_MAX};
    if (plan->mode != PLAN_ALONG && plan->mode != PLAN_ACROSS) return SINK_STORE;
    af_dtype type = program_result_type(plan->program, result);
    SinkKind kind = sinks[plan->reduced[result].reducer];
    enum { LONG_PROGRAM = 10 }; // its results come late enough to hold up the next block
    if (kind == SINK_SUM && type == f32 && plan->mode == PLAN_ALONG &&
        plan->program->length >= LONG_PROGRAM)
        return SINK_LAGGING_SUM;
    return !type_is(type, KIND_COMPLEX) && native_supports_sink(kind, type) ? kind : SINK_STORE;
}

// Only the last stage may write over what the others read. It also folds the interpreted results.
static bool add_results(Cutter *cutter, int stage, bool is_last) {
    Plan *plan = cutter->plan;
    for (int r = 0; r < plan->program->result_count; r++) {
        int i = plan->program->results[r];
        bool native = cutter->native[i];
        if (native ? cutter->stages[i] != stage : !is_last || plan->steps[i].motion != MOVING)
            continue;
        bool stores = native && plan->outputs_in_a_row >> r & 1 && (is_last || !plan->overwrites);
        SinkKind kind = stores ? SINK_STREAM : folding_sink(plan, r);
        cutter->escapes[i] |= kind == SINK_STORE;
        if (kind == SINK_STORE) continue;
        if (!add_operand(cutter, i) ||
            !add_sink(cutter, stores ? SLOT_OUTPUT : SLOT_TOTALS, kind, i, r))
            return false;
        plan->sunk |= 1U << r;
        plan->lagging |= (uint32_t)(kind == SINK_LAGGING_SUM) << r;
    }
    return true;
}

static bool is_in_segment(const Cutter *cutter, int i, int stage) {
    return cutter->native[i] && cutter->stages[i] == stage;
}

// Null if there is nothing to do, or if the code cannot be had, now or at all.
static NativeCode *borrow_code(Cutter *cutter, int stage, bool is_last) {
    const Program *program = cutter->plan->program;
    Routine *routine = &cutter->routine;
    routine->length = routine->slot_count = routine->sink_count = 0;
    memset(cutter->places, -1, (size_t)program->length * sizeof *cutter->places);
    for (int i = 0; i < program->length; i++) {
        if (is_in_segment(cutter, i, stage) && !add_instruction(cutter, i)) return NULL;
    }
    if (!add_results(cutter, stage, is_last) || !routine->length) return NULL;
    for (int i = 0; i < program->length; i++) {
        if (is_in_segment(cutter, i, stage) && cutter->escapes[i] &&
            !add_sink(cutter, SLOT_HOME, SINK_STORE, i, 0)) {
            return NULL;
        }
    }
    return native_borrow(routine, shape_elements(program->dims));
}

static void add_stage(Cutter *cutter, int stage, bool is_last) {
    Plan *plan = cutter->plan;
    int first_slot = cutter->slot_count;
    uint32_t sunk = plan->sunk;
    NativeCode *code = borrow_code(cutter, stage, is_last);
    for (int i = 0; i < plan->program->length; i++) {
        if (cutter->stages[i] != stage || plan->steps[i].motion == INVARIANT) continue;
        if ((cutter->native[i] = cutter->native[i] && code)) plan->steps[i].kind = STEP_NATIVE;
        else plan->order[plan->order_count++] = (uint16_t)i;
    }
    if (!code) {
        cutter->slot_count = first_slot;
        plan->sunk = sunk;
        plan->lagging &= sunk;
        return;
    }
    plan->order[plan->order_count++] = (uint16_t)(FIRST_SEGMENT + plan->segment_count);
    bool may_overrun = !(plan->sunk & ~sunk & ~plan->lagging);
    plan->segments[plan->segment_count++] =
        (Segment){code, native_loop(code), first_slot, cutter->routine.slot_count, may_overrun};
}

// Takes out of the order the hoisted steps that only segments use.
static void drop_hoisted(Plan *plan) {
    const Program *program = plan->program;
    bool needed[MAX_INSTRUCTIONS];
    for (int i = 0; i < program->length; i++)
        needed[i] = plan->steps[i].kind != STEP_NATIVE && !is_hoisted(plan, i);
    for (int r = 0; r < program->result_count; r++)
        needed[program->results[r]] |= is_hoisted(plan, program->results[r]);
    for (int i = program->length - 1; i >= 0; i--) {
        const uint16_t *operands = program->code[i].operands;
        for (int k = 0; k < program->code[i].arity && needed[i]; k++)
            needed[operands[k]] |= is_hoisted(plan, operands[k]);
    }
    int count = 0;
    for (int n = 0; n < plan->order_count; n++) {
        if (plan->order[n] >= FIRST_SEGMENT || needed[plan->order[n]])
            plan->order[count++] = plan->order[n];
    }
    plan->order_count = count;
}

void plan_segments(Plan *plan) {
    Cutter cutter;
    cutter.plan = plan;
    cutter.slot_count = 0;
    for (int stage = 0, last = assign_stages(&cutter); stage <= last; stage++)
        add_stage(&cutter, stage, stage == last);
    drop_hoisted(plan);
}
