// Planning a program for the tile interpreter: what each instruction becomes.
#include "backend/cpu/expression/plan.h"

// A row that repeats so often is worth laying out once, if it is no longer than this.
enum { FEWEST_PERIODS = 64, LONGEST_PERIOD = 16 * BLOCK };

static bool rows_differ(const Program *program, const Layout *layout) {
    for (int d = 1; d < program->rank; d++) {
        if (layout->strides.n[d]) return true;
    }
    return false;
}

static bool wraps_rows(const Wrap *wrap) { return wrap && wrap->periods.n[0]; }

static void add_seam(Plan *plan, const Wrap *wrap) {
    if (!wraps_rows(wrap)) return;
    Seam seam = {wrap->starts.n[0], wrap->periods.n[0]};
    for (int i = 0; i < plan->seam_count; i++) {
        if (plan->seams[i].start == seam.start && plan->seams[i].period == seam.period) return;
    }
    plan->seams[plan->seam_count++] = seam;
}

// Whether each layout is contiguous or the same in every row, so that no tile need be gathered.
static bool is_flat(const Plan *plan) {
    const Program *program = plan->program;
    if (program->wrapped_inputs || program->wrapped_outputs) return false;
    if (plan->mode != PLAN_STORE && plan->mode != PLAN_ACROSS) return false;
    for (int i = 0; i < program->input_count; i++) {
        const Layout *input = &program->inputs[i];
        if (rows_differ(program, input) && !shape_is_contiguous(program->dims, input->strides))
            return false;
    }
    for (int r = 0; r < program->result_count && plan->mode == PLAN_STORE; r++) {
        if (!shape_is_contiguous(program->dims, program->outputs[r].strides)) return false;
    }
    return shape_above(program->dims, 0) >= FEWEST_PERIODS;
}

static void choose_rows(Plan *plan) {
    const Program *program = plan->program;
    plan->seam_count = 0;
    if (program->wrapped_inputs || program->wrapped_outputs) {
        for (int i = 0; i < program->input_count; i++)
            add_seam(plan, program_input_wrap(program, i));
        for (int r = 0; r < program->result_count; r++)
            add_seam(plan, program_output_wrap(program, r));
    }
    int shortest = program->folds_lines ? SHORT_LINE
                   : plan->seam_count   ? SHORT_SEAMED_ROW
                                        : SHORT_ROW;
    plan->spans_rows = program->rank > 1 &&
                       (program->dims.n[0] < shortest || (program->dims.n[0] < LONGEST_PERIOD &&
                                                          !program->folds_lines && is_flat(plan)));
    if (plan->spans_rows || program->folds_lines) plan->seam_count = 0;
}

// Whether a tile's elements follow one another in the layout.
static bool is_in_a_row(const Plan *plan, const Layout *layout, const Wrap *wrap) {
    if (plan->spans_rows) return !wrap && shape_is_contiguous(plan->program->dims, layout->strides);
    return layout->strides.n[0] == 1 && !(plan->program->folds_lines && wraps_rows(wrap));
}

static void choose_input(const Plan *plan, Step *step, const Instruction *instruction) {
    enum { FEWEST_TURNED_ROWS = 8 };
    const Program *program = plan->program;
    const Layout *input = &program->inputs[instruction->operands[0]];
    const Wrap *wrap = program_input_wrap(program, instruction->operands[0]);
    const dim_t *strides = input->strides.n;
    bool differ = rows_differ(program, input);
    if (strides[0] || (differ && plan->spans_rows)) step->motion = MOVING;
    else step->motion = differ ? UNIFORM_IN_TILE : INVARIANT;

    step->kind = instruction->op == OP_LOAD ? STEP_LOAD : STEP_POSITION;
    if (step->kind != STEP_LOAD || step->motion != MOVING) return;
    step->in_place = is_in_a_row(plan, input, wrap);
    if (plan->spans_rows) {
        if (!differ && shape_above(program->dims, 0) >= FEWEST_PERIODS) step->kind = STEP_PERIODIC;
    } else if (plan->mode == PLAN_STORE && !program->folds_lines && !step->in_place && !wrap &&
               program->rank > 1 && strides[1] == 1 && program->dims.n[1] >= FEWEST_TURNED_ROWS) {
        step->kind = STEP_TURNED;
    }
}

static void choose_step(Plan *plan, int i) {
    const Program *program = plan->program;
    const Instruction *instruction = &program->code[i];
    Step *step = &plan->steps[i];
    *step = (Step){STEP_CONSTANT, INVARIANT, (uint8_t)type_size(instruction->type), .output = -1};
    if (instruction->op == OP_CONSTANT) return;
    if (!instruction->arity) {
        choose_input(plan, step, instruction);
        return;
    }
    af_dtype type = program->code[instruction->operands[0]].type;
    if (instruction->op >= OP_LINE_SUM && instruction->op <= OP_LINE_MAX) {
        static const Reducer reducers[] = {REDUCE_SUM, REDUCE_MIN, REDUCE_MAX};
        step->kind = STEP_FOLD;
        step->fold = fold_for(type, reducers[instruction->op - OP_LINE_SUM]);
        step->motion = plan->spans_rows ? MOVING : UNIFORM_IN_TILE;
        Step *operand = &plan->steps[instruction->operands[0]];
        operand->spread = operand->motion != MOVING;
        return;
    }
    step->kind = STEP_LOOP;
    step->loop = ISA_CHOSEN(Loops, loops)->loops[type][instruction->op];
    for (int k = 0; k < instruction->arity; k++)
        step->motion = MAXIMUM(step->motion, plan->steps[instruction->operands[k]].motion);
}

static void choose_results(Plan *plan) {
    const Program *program = plan->program;
    plan->outputs_in_a_row = plan->sunk = plan->lagging = 0;
    plan->overwrites = false;
    for (int r = 0; r < program->result_count; r++) {
        Step *step = &plan->steps[program->results[r]];
        const Layout *output = &program->outputs[r];
        if (plan->mode != PLAN_STORE) {
            step->spread = step->motion != MOVING;
            plan->folds[r] = fold_for(program_result_type(program, r), plan->reduced[r].reducer);
            continue;
        }
        if (is_in_a_row(plan, output, program_output_wrap(program, r)))
            plan->outputs_in_a_row |= 1U << r;
        for (int i = 0; i < program->input_count; i++)
            plan->overwrites = plan->overwrites || program->inputs[i].buffer == output->buffer;
    }
}

void plan_make(Plan *plan, const Program *program, PlanMode mode, const Reduced *reduced) {
    plan->program = program;
    plan->mode = mode;
    plan->reduced = reduced;
    plan->order_count = plan->segment_count = 0;
    choose_rows(plan);
    for (int i = 0; i < program->length; i++) choose_step(plan, i);
    choose_results(plan);
    if (native_may_pay(program->length, shape_elements(program->dims))) {
        plan_segments(plan);
    } else {
        for (int i = 0; i < program->length; i++) {
            if (plan->steps[i].motion != INVARIANT) plan->order[plan->order_count++] = (uint16_t)i;
        }
    }
    // Only the last step may write over what the others read.
    for (int r = 0; r < program->result_count; r++) {
        int i = program->results[r];
        if (plan->outputs_in_a_row >> r & 1 && plan->steps[i].motion == MOVING &&
            (!plan->overwrites || plan->order[plan->order_count - 1] == i)) {
            plan->steps[i].output = (int8_t)r;
        }
    }
    plan_registers(plan);
}

void plan_end(Plan *plan) {
    while (plan->segment_count) native_give_back(plan->segments[--plan->segment_count].code);
}
