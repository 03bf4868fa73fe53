// Planning a program for the tile interpreter.
#include "backend/cpu/expression/plan.h"

#include "base/type.h"

enum {
    TILE_BYTES = 4096,        // of the widest type
    WORKING_BYTES = 24 << 10, // the registers in use should stay in the first-level cache
    SHORT_ROW = 3 * BLOCK,
    FOR_EVER = UINT8_MAX,
};

// By whether the running value is the instruction's first operand or its second.
static const uint8_t link_kinds[OP_COUNT][2] = {
    [OP_ADD] = {LINK_ADD, LINK_ADD},
    [OP_SUBTRACT] = {LINK_SUBTRACT, LINK_SUBTRACT_FROM},
    [OP_MULTIPLY] = {LINK_MULTIPLY, LINK_MULTIPLY},
    [OP_DIVIDE] = {LINK_DIVIDE, LINK_DIVIDE_INTO},
    [OP_LESSER] = {LINK_LESSER},
    [OP_GREATER] = {LINK_GREATER},
};

static void choose_step(Plan *plan, int i) {
    const Program *program = plan->program;
    const Instruction *instruction = &program->code[i];
    Step *step = &plan->steps[i];
    step->size = (uint8_t)type_size(instruction->type);
    step->output = -1;
    step->links.count = instruction->arity;
    if (instruction->arity) {
        af_dtype type = program->code[instruction->operands[0]].type;
        step->kind = STEP_LOOP;
        step->loop = ISA_CHOSEN(Loops, loops)->loops[type][instruction->op];
        step->links.kinds[1] = link_kinds[instruction->op][0];
        for (int k = 0; k < MAX_OPERANDS; k++) {
            step->links.operands[k] = instruction->operands[k < instruction->arity ? k : 0];
        }
    } else if (instruction->op == OP_LOAD) {
        const Layout *input = &program->inputs[instruction->operands[0]];
        bool moves = false;
        for (int d = 0; d < program->rank; d++) moves = moves || input->strides.n[d];
        step->kind = moves ? STEP_LOAD : STEP_CONSTANT;
        step->in_a_row = plan_is_in_a_row(plan, input);
    } else {
        step->kind = instruction->op == OP_CONSTANT ? STEP_CONSTANT : STEP_POSITION;
    }
}

// Lets an instruction take over an operand's links, where nothing else needs that operand.
static void form_chains(Plan *plan) {
    const Program *program = plan->program;
    uint16_t users[MAX_INSTRUCTIONS] = {0};
    for (int r = 0; r < program->result_count; r++) users[program->results[r]]++;
    for (int i = 0; i < program->length; i++) {
        const uint16_t *operands = program->code[i].operands;
        for (int k = 0; k < program->code[i].arity; k++) {
            if (k != 1 || operands[1] != operands[0]) users[operands[k]]++;
        }
    }
    for (int i = 0; i < program->length; i++) {
        const Instruction *instruction = &program->code[i];
        const uint16_t *operands = instruction->operands;
        Chain *chain = ISA_CHOSEN(Chains, chains)->chains[instruction->type];
        bool twice = operands[0] == operands[1];
        if (!chain || (twice && instruction->op != OP_MULTIPLY)) continue;
        for (int try = 0, side = operands[1] > operands[0]; try < 2; try++, side = !side) {
            if (!link_kinds[instruction->op][side]) continue;
            Step *step = &plan->steps[i], *before = &plan->steps[operands[side]];
            if (users[operands[side]] != 1 || !link_kinds[program->code[operands[side]].op][0] ||
                before->links.count == MAX_LINKS) {
                continue;
            }
            Links *links = &step->links;
            *links = before->links;
            links->kinds[links->count] = twice ? LINK_SQUARE : link_kinds[instruction->op][side];
            links->operands[links->count++] = twice ? links->operands[0] : operands[!side];
            step->kind = STEP_CHAIN;
            step->chain = chain;
            before->kind = STEP_NONE;
            before->links.count = 0;
            break;
        }
    }
}

// Gives each value a register, reusing those whose values are dead. Returns how many it took.
static int assign_registers(Plan *plan) {
    const Program *program = plan->program;
    uint8_t last_use[MAX_INSTRUCTIONS];
    for (int i = 0; i < program->length; i++) {
        const Links *links = &plan->steps[i].links;
        last_use[i] = FOR_EVER;
        for (int k = 0; k < links->count; k++) last_use[links->operands[k]] = (uint8_t)i;
    }
    for (int r = 0; r < program->result_count; r++) last_use[program->results[r]] = FOR_EVER;

    int spare[MAX_INSTRUCTIONS], spare_count = 0, count = 0;
    for (int i = 0; i < program->length; i++) {
        Step *step = &plan->steps[i];
        if (step->kind == STEP_NONE || (step->kind == STEP_CONSTANT && last_use[i] != FOR_EVER)) {
            step->home = -1;
            continue;
        }
        step->home = spare_count && step->kind != STEP_CONSTANT ? spare[--spare_count] : count++;
        for (int k = 0; k < step->links.count; k++) {
            int operand = step->links.operands[k];
            if (last_use[operand] != i || plan->steps[operand].home < 0) continue;
            last_use[operand] = FOR_EVER;
            spare[spare_count++] = plan->steps[operand].home;
        }
    }
    return count;
}

static bool reads_in_place(const Step *step) { return step->kind == STEP_LOAD && step->in_a_row; }

// Whether several steps read arrays, one after another.
static bool reads_in_turns(const Plan *plan) {
    int readers = 0;
    for (int i = 0; i < plan->program->length; i++) {
        const Links *links = &plan->steps[i].links;
        bool reads = false;
        for (int k = 0; k < links->count; k++)
            reads = reads || reads_in_place(&plan->steps[links->operands[k]]);
        readers += reads;
    }
    return readers > 1;
}

// A load that reads in place needs its register only at the end of a buffer.
static int registers_in_use(const Plan *plan) {
    bool used[MAX_INSTRUCTIONS] = {false};
    int count = 0;
    for (int i = 0; i < plan->program->length; i++) {
        const Step *step = &plan->steps[i];
        if (step->home < 0 || reads_in_place(step)) continue;
        count += !used[step->home];
        used[step->home] = true;
    }
    return count;
}

// Whether the step loads one short row that repeats throughout.
static bool repeats_a_row(const Plan *plan, int i) {
    const Program *program = plan->program;
    if (!plan->spans_rows || plan->steps[i].kind != STEP_LOAD) return false;
    const dim_t *strides = program->inputs[program->code[i].operands[0]].strides.n;
    for (int d = 1; d < program->rank; d++) {
        if (strides[d]) return false;
    }
    return true;
}

// The longest registers that suit the cache, and leave `room` for the periodic loads.
static int choose_register_bytes(const Plan *plan, int registers, int widest, int room) {
    // Long turns would let each array's fetching fall idle, which can halve the speed.
    int bytes = reads_in_turns(plan) ? TILE_BYTES / 2 : TILE_BYTES, in_use = registers_in_use(plan);
    for (int i = 0; i < plan->program->length; i++) {
        if (repeats_a_row(plan, i)) registers++, room -= SHORT_ROW * widest;
    }
    while (bytes > BLOCK * widest && (in_use * bytes > WORKING_BYTES || registers * bytes > room))
        bytes /= 2;
    return bytes;
}

void plan_make(Plan *plan, const Program *program) {
    plan->program = program;
    plan->spans_rows = program->rank > 1 && program->dims.n[0] < SHORT_ROW;
    int widest = 1;
    for (int i = 0; i < program->length; i++) {
        choose_step(plan, i);
        widest = MAXIMUM(widest, plan->steps[i].size);
    }
    if (program->dims.n[0] > BLOCK || program->rank > 1) form_chains(plan);
    for (int r = 0; r < program->result_count; r++)
        plan->steps[program->results[r]].output = (int8_t)r;

    int registers = assign_registers(plan), block_bytes = BLOCK * widest;
    int room = ARENA_BYTES;
    for (int i = 0; i < program->length; i++) room -= plan->steps[i].home < 0 ? block_bytes : 0;
    int register_bytes = choose_register_bytes(plan, registers, widest, room);
    plan->tile = register_bytes >> __builtin_ctz((unsigned)widest);

    // After the registers come a block for each constant, and the periodic loads that fit.
    int next = registers * register_bytes;
    for (int i = 0; i < program->length; i++) {
        Step *step = &plan->steps[i];
        int bytes = (plan->tile + SHORT_ROW) * step->size;
        bool periodic = repeats_a_row(plan, i) && next + bytes <= room &&
                        shape_elements(program->dims) > 2 * (dim_t)plan->tile;
        if (step->home >= 0 && !periodic) {
            step->home *= register_bytes;
        } else if (step->kind != STEP_NONE) {
            if (step->kind == STEP_LOAD) step->kind = STEP_PERIODIC;
            step->home = next;
            next += step->kind == STEP_PERIODIC ? bytes : block_bytes;
        }
    }
}
