// Giving a plan's values their places in the arena, by linear scan, and choosing its tile.
#include "backend/cpu/expression/plan.h"

enum {
    TILE_BYTES = 4096,         // of the widest type
    NATIVE_TILE_BYTES = 16384, // where one segment does all the work
    WORKING_BYTES = 24 << 10,  // the registers in use should stay in the first-level cache
    PANEL_ROW_BYTES = 1024,
    MOST_PANEL_ROWS = 64,
    SIZES = 5,
    FOR_EVER = UINT16_MAX,
};

// Until the tile is known, a register's home is the bytes that those before it take for an element.
typedef struct {
    Plan *plan;
    int bytes, busy_bytes; // for an element: of all registers, and of those that most tiles use
    int spare[SIZES];      // a list of values whose registers are free, through `next`; or -1
    int16_t next[MAX_INSTRUCTIONS];
    uint16_t last_use[MAX_INSTRUCTIONS];
    bool busy[MAX_INSTRUCTIONS]; // its register has been counted
} Allocator;

static bool has_register(const Step *step) {
    return step->motion == MOVING ? step->kind != STEP_PERIODIC && step->kind != STEP_TURNED
                                  : step->spread;
}

static void take(Allocator *allocator, int value, bool busy) {
    Step *steps = allocator->plan->steps, *step = &steps[value];
    if (!has_register(step)) return;
    if (step->home < 0) {
        int *spare = &allocator->spare[__builtin_ctz(step->size)];
        allocator->busy[value] = false;
        if (*spare >= 0 && step->motion == MOVING) {
            step->home = steps[*spare].home;
            allocator->busy[value] = allocator->busy[*spare];
            *spare = allocator->next[*spare];
        } else {
            step->home = allocator->bytes;
            allocator->bytes += step->size;
        }
    }
    if (busy && !allocator->busy[value]) allocator->busy_bytes += step->size;
    allocator->busy[value] |= busy;
}

// Puts the values that an entry of the order reads in `operands`, and gives their number.
static int list_operands(const Plan *plan, int entry, uint16_t *operands) {
    int count = 0;
    if (entry < FIRST_SEGMENT) {
        const Instruction *instruction = &plan->program->code[entry];
        for (; count < instruction->arity; count++) operands[count] = instruction->operands[count];
        return count;
    }
    const Segment *segment = &plan->segments[entry - FIRST_SEGMENT];
    for (int s = segment->first_slot; s < segment->first_slot + segment->slot_count; s++) {
        if (plan->slots[s].kind == SLOT_OPERAND) operands[count++] = plan->slots[s].value;
    }
    return count;
}

static void take_for(Allocator *allocator, int entry) {
    const Plan *plan = allocator->plan;
    if (entry < FIRST_SEGMENT) {
        take(allocator, entry, !plan->steps[entry].in_place);
        return;
    }
    const Segment *segment = &plan->segments[entry - FIRST_SEGMENT];
    for (int s = segment->first_slot; s < segment->first_slot + segment->slot_count; s++) {
        SlotUse use = plan->slots[s];
        if (use.kind == SLOT_HOME || use.kind == SLOT_OUTPUT)
            take(allocator, use.value, use.kind == SLOT_HOME);
    }
}

static void allocate(Allocator *allocator) {
    Plan *plan = allocator->plan;
    const Program *program = plan->program;
    uint16_t operands[MAX_SLOTS];
    for (int n = 0; n < plan->order_count; n++) {
        for (int k = list_operands(plan, plan->order[n], operands); k > 0; k--)
            allocator->last_use[operands[k - 1]] = (uint16_t)n;
    }
    for (int r = 0; r < program->result_count; r++)
        allocator->last_use[program->results[r]] = FOR_EVER;
    for (int n = 0; n < plan->order_count; n++) {
        take_for(allocator, plan->order[n]);
        for (int k = list_operands(plan, plan->order[n], operands); k > 0; k--) {
            int value = operands[k - 1];
            const Step *step = &plan->steps[value];
            if (allocator->last_use[value] != n || step->motion != MOVING || step->home < 0)
                continue;
            int *spare = &allocator->spare[__builtin_ctz(step->size)];
            allocator->last_use[value] = FOR_EVER;
            allocator->next[value] = (int16_t)*spare;
            *spare = value;
        }
    }
}

// Sizes for one element, by what needs them.
typedef struct {
    int widest, all, blocks, periodic, turned;
} Needs;

static int arena_bytes(const Plan *plan, int registers, Needs needs) {
    return registers * ROUND_UP(plan->tile, BLOCK) + needs.blocks * BLOCK +
           (needs.periodic ? needs.periodic * plan_period_room(plan) : 0) +
           needs.turned * plan_panel_pitch(plan) * plan->panel_rows;
}

static void choose_tile(Plan *plan, const Allocator *allocator, Needs needs) {
    bool is_one_loop = plan->segment_count == 1 && !allocator->busy_bytes;
    int tile =
        (is_one_loop ? NATIVE_TILE_BYTES : TILE_BYTES) >> __builtin_ctz((unsigned)needs.widest);
    if (plan->mode == PLAN_READ) {
        // The order of a sum follows these tiles, so they must not depend on what is native.
        tile = TILE_BYTES / needs.widest;
        while (tile * needs.all > ARENA_BYTES) tile /= 2;
    } else {
        while (tile > BLOCK && tile * (allocator->busy_bytes + needs.periodic) > WORKING_BYTES)
            tile /= 2;
    }
    if (needs.turned) tile = MINIMUM(tile, PANEL_ROW_BYTES / needs.widest);
    while (tile > BLOCK && tile * allocator->bytes + needs.blocks * BLOCK > ARENA_BYTES) tile /= 2;
    if (plan->program->folds_lines) {
        int line = (int)plan->program->dims.n[0];
        tile = plan->spans_rows ? MAXIMUM(tile / line, 1) * line : line;
    }
    plan->tile = tile;
}

// Whether the arena has room for the periodic loads, and for panels of a useful height.
static bool fits_extras(Plan *plan, int registers, Needs needs) {
    enum { FEWEST_PANEL_ROWS = 8 };
    plan->panel_rows = needs.turned ? MOST_PANEL_ROWS : 0;
    while (arena_bytes(plan, registers, needs) > ARENA_BYTES) {
        if (plan->panel_rows <= FEWEST_PANEL_ROWS) return !needs.periodic && !needs.turned;
        plan->panel_rows /= 2;
    }
    return true;
}

void plan_registers(Plan *plan) {
    const Program *program = plan->program;
    Allocator allocator;
    allocator.plan = plan;
    allocator.bytes = allocator.busy_bytes = 0;
    for (int i = 0; i < SIZES; i++) allocator.spare[i] = -1;
    Needs needs = {1};
    for (int i = 0; i < program->length; i++) {
        Step *step = &plan->steps[i];
        step->home = -1;
        needs.widest = MAXIMUM(needs.widest, step->size);
        needs.all += step->size;
        if (step->kind == STEP_PERIODIC) needs.periodic += step->size;
        else if (step->kind == STEP_TURNED) needs.turned += step->size;
        else if (step->spread) take(&allocator, i, true);
        else if (step->motion != MOVING) needs.blocks += step->size;
    }
    allocate(&allocator);
    choose_tile(plan, &allocator, needs);
    if (!fits_extras(plan, allocator.bytes, needs)) {
        for (int i = 0; i < program->length; i++) {
            Step *step = &plan->steps[i];
            if (step->kind == STEP_PERIODIC || step->kind == STEP_TURNED) step->kind = STEP_LOAD;
        }
        plan_registers(plan);
        return;
    }

    int room = ROUND_UP(plan->tile, BLOCK), next = allocator.bytes * room;
    for (int i = 0; i < program->length; i++) {
        Step *step = &plan->steps[i];
        if (has_register(step)) {
            step->home *= room;
            continue;
        }
        step->home = next;
        next +=
            step->size * (step->kind == STEP_PERIODIC ? plan_period_room(plan)
                          : step->kind == STEP_TURNED ? plan_panel_pitch(plan) * plan->panel_rows
                                                      : BLOCK);
    }
    plan->arena_bytes = (size_t)next;
}
