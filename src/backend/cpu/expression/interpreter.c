// The tile interpreter.
#include "backend/cpu/expression/interpreter.h"

#include <string.h>

#include "backend/cpu/expression/tiles.h"

// Where a tile's results go, as far as its steps can see to that.
typedef struct {
    bool direct;    // a loop may compute whole blocks straight into its output
    bool streaming; // a segment's stores go past the caches, if they are aligned
    void *const *totals;
} Destination;

// Short rows are turned first, so that a vector's lanes take one row each.
void fold_rows(const Fold *fold, int size, Totals totals, const char *in, dim_t width, dim_t rows,
               dim_t pitch, dim_t first) {
    enum { FEW_ROWS = 8, TURNED_BYTES = 8192 };
    alignas(64) char turned[TURNED_BYTES];
    if (width >= fold->least_along || rows < FEW_ROWS) {
        fold->along(totals, in, width, rows, pitch, first);
        return;
    }
    dim_t most = TURNED_BYTES / (width * size) / FEW_ROWS * FEW_ROWS;
    for (dim_t y = 0; y < rows; y += most) {
        dim_t count = MINIMUM(most, rows - y);
        mover_for(size)->transpose(turned, count, in + y * pitch * size, pitch, count, width);
        fold->across(totals_at(fold, totals, y), turned, count, width, count, first);
    }
}

// Gives each element of the tile, which is whole lines, the total of its line.
static Value fold_lines(const Machine *machine, const Step *step, const char *in, int in_size) {
    enum { MOST_LINES = 256 };
    uint64_t totals[MOST_LINES], narrowed[MOST_LINES];
    uint64_t *results = step->size == step->fold->total_size ? totals : narrowed;
    char *home = machine->arena + step->home;
    dim_t line = machine->plan->program->dims.n[0], lines = machine->length / line;
    dim_t size = step->size;
    for (dim_t y = 0; y < lines; y += MOST_LINES) {
        dim_t count = MINIMUM(MOST_LINES, lines - y);
        step->fold->start((Totals){totals}, count);
        fold_rows(step->fold, in_size, (Totals){totals}, in + y * line * in_size, line, count, line,
                  0);
        if (results != totals) step->fold->finish(results, NULL, (Totals){totals}, count);
        mover_for(step->size)
            ->copy(home + y * line * size, (const dim_t[]){1, line}, results, (const dim_t[]){0, 1},
                   line, count);
    }
    return (Value){home, BLOCK};
}

static void run_step(Machine *machine, int i, bool direct) {
    const Step *step = &machine->plan->steps[i];
    const uint16_t *operands = machine->plan->program->code[i].operands;
    Value *values = machine->values;
    char *home = machine->arena + step->home;
    if (step->kind == STEP_LOOP) {
        bool moves = step->motion == MOVING;
        if (direct && step->output >= 0) home = tile_output(machine, step->output, step->size);
        // An operand that the operation does not take names the first value, which is not read.
        step->loop(home, &values[operands[0]], &values[operands[1]], &values[operands[2]],
                   moves ? (int)(machine->padded / BLOCK) : 1, machine->ahead);
        values[i] = (Value){home, moves ? BLOCK : 0};
    } else if (step->kind == STEP_FOLD && step->motion != MOVING) {
        step->fold->broadcast(home, values[operands[0]].data, machine->length,
                              step->size != step->fold->total_size);
        values[i] = (Value){home, 0};
    } else if (step->kind == STEP_FOLD) {
        values[i] = fold_lines(machine, step, values[operands[0]].data,
                               machine->plan->steps[operands[0]].size);
    } else {
        values[i] = tile_load(machine, i);
    }
    if (step->spread && machine->length > BLOCK)
        fill(home + BLOCK * step->size, home, step->size, machine->length - BLOCK);
}

// Seeing the bound on `bytes`, GCC would use a string instruction, which is slow to start.
__attribute__((noinline)) static void copy_few(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
}

// Runs a last block that is not whole. Where outputs may be written twice it overlaps the one
// before. Otherwise it goes to the registers alone, and from there to the outputs, and is folded
// into totals of its own, or by a lagging sum not at all.
static void run_last_block(Machine *machine, const Segment *segment, void **slots, bool streaming) {
    const Plan *plan = machine->plan;
    const SlotUse *uses = &plan->slots[segment->first_slot];
    dim_t rest = machine->length % BLOCK, whole = machine->length - rest;
    bool overlaps = whole && plan->mode == PLAN_STORE && !plan->overwrites && !streaming;
    dim_t start = overlaps ? machine->length - BLOCK : whole;
    char *ends[MAX_OUTPUTS];
    for (int s = 0; s < segment->slot_count; s++) {
        const Value *value = &machine->values[uses[s].value];
        dim_t bytes = start * plan->steps[uses[s].value].size;
        if (uses[s].kind == SLOT_TOTALS) {
            if (plan->lagging >> uses[s].result & 1) continue;
            slots[s] = machine->last_totals[uses[s].result];
            plan->folds[uses[s].result]->start((Totals){slots[s]}, BLOCK);
        } else if (uses[s].kind == SLOT_OUTPUT && !overlaps) {
            ends[uses[s].result] = (char *)slots[s] + bytes;
            slots[s] = (char *)value->data + bytes;
        } else if (value->step && uses[s].kind != SLOT_LAG) {
            slots[s] = (char *)slots[s] + bytes;
        }
    }
    segment->loop(slots, 1, false);
    for (int s = 0; s < segment->slot_count && !overlaps; s++) {
        if (uses[s].kind == SLOT_OUTPUT)
            copy_few(ends[uses[s].result], slots[s],
                     (size_t)rest * plan->steps[uses[s].value].size);
    }
}

static void run_segment(Machine *machine, const Segment *segment, Destination destination) {
    const Plan *plan = machine->plan;
    const SlotUse *uses = &plan->slots[segment->first_slot];
    void *slots[MAX_SLOTS];
    for (int s = 0; s < segment->slot_count; s++) {
        Value *value = &machine->values[uses[s].value];
        const Step *step = &plan->steps[uses[s].value];
        if (uses[s].kind == SLOT_OPERAND) {
            slots[s] = (void *)value->data;
            continue;
        }
        if (uses[s].kind == SLOT_TOTALS) {
            slots[s] = destination.totals[uses[s].result];
            continue;
        }
        if (uses[s].kind == SLOT_LAG) {
            fill(slots[s] = machine->lags[uses[s].result], &(float){0}, sizeof(float), BLOCK);
            continue;
        }
        *value = (Value){slots[s] = machine->arena + step->home, BLOCK};
        if (uses[s].kind == SLOT_HOME) continue;
        slots[s] = tile_output(machine, uses[s].result, step->size);
        destination.streaming &= (uintptr_t)slots[s] % CACHE_LINE == 0;
    }
    dim_t length = segment->may_overrun ? machine->padded : machine->length;
    if (length >= BLOCK) segment->loop(slots, length / BLOCK, destination.streaming);
    if (length % BLOCK) run_last_block(machine, segment, slots, destination.streaming);
}

static void run(Machine *machine, Destination destination) {
    const Plan *plan = machine->plan;
    machine->padded = (machine->length + BLOCK - 1) & -BLOCK;
    for (int n = 0; n < plan->order_count; n++) {
        int entry = plan->order[n];
        if (entry >= FIRST_SEGMENT)
            run_segment(machine, &plan->segments[entry - FIRST_SEGMENT], destination);
        else if (!plan->steps[entry].in_place ||
                 !tile_reads_in_place(machine, entry, &machine->values[entry]))
            run_step(machine, entry, destination.direct);
    }
}

void machine_start(Machine *machine, const Plan *plan, char *arena) {
    machine->plan = plan;
    machine->ahead = machine->arena = arena;
    machine->position = 0;
    machine->length = plan->tile;
    machine->at = (Shape){{0}};
    machine->panel.n[0] = -1;
    machine->values[0] = (Value){arena, 0};
    for (int i = 0; i < plan->program->length; i++) {
        const Step *step = &plan->steps[i];
        if (step->motion == INVARIANT) run_step(machine, i, false);
        else if (step->kind == STEP_PERIODIC) tile_fill_period(machine, i);
    }
}

static void start_tile(Machine *machine, dim_t position, dim_t end) {
    const Plan *plan = machine->plan;
    const dim_t *dims = plan->program->dims.n;
    dim_t x = machine->at.n[0] + position - machine->position;
    if (x >= dims[0] && x - dims[0] < dims[0] && machine->at.n[1] + 1 < dims[1]) {
        machine->at.n[0] = x - dims[0];
        machine->at.n[1]++;
    } else if (x >= 0 && x < dims[0]) {
        machine->at.n[0] = x;
    } else {
        machine->at = walk_locate(plan->program->dims, position);
    }
    x = machine->at.n[0];
    dim_t length = MINIMUM(end - position, plan->tile);
    if (!plan->spans_rows) length = MINIMUM(length, dims[0] - x);
    for (const Seam *seam = plan->seams; seam < plan->seams + plan->seam_count; seam++)
        length = MINIMUM(length, seam->period - wrap_coordinate(x, seam->start, seam->period));
    if (plan->panel_rows) {
        length = MINIMUM(length, plan->tile - (x & (plan->tile - 1)));
        tile_fill_panels(machine);
    }
    machine->position = position;
    machine->length = length;
}

// Shortens a long tile where that lets it, or the next, go straight to the outputs.
static void trim_tile(Machine *machine, bool streaming) {
    enum { WORTH_SPLITTING = 8 * BLOCK };
    const Plan *plan = machine->plan;
    if (machine->length < WORTH_SPLITTING || plan->program->folds_lines) return;
    if (streaming && plan->outputs_in_a_row & 1) {
        int size = plan->steps[plan->program->results[0]].size;
        dim_t before_line = (dim_t)(-(uintptr_t)tile_output(machine, 0, size) % CACHE_LINE) / size;
        if (before_line) machine->length = before_line;
    } else if (!plan->sunk) {
        machine->length -= machine->length % BLOCK;
    }
}

dim_t machine_store(Machine *machine, dim_t position, dim_t end, bool streaming) {
    const Plan *plan = machine->plan;
    start_tile(machine, position, end);
    trim_tile(machine, streaming);
    run(machine, (Destination){!streaming && machine->length % BLOCK == 0, streaming});
    for (int r = 0; r < plan->program->result_count; r++) {
        if (!(plan->sunk >> r & 1)) tile_store(machine, r, streaming);
    }
    return machine->length;
}

dim_t machine_read(Machine *machine, dim_t position, dim_t end) {
    start_tile(machine, position, end);
    run(machine, (Destination){0});
    return machine->length;
}

dim_t machine_fold(Machine *machine, dim_t position, dim_t end, void *const *totals) {
    const Plan *plan = machine->plan;
    start_tile(machine, position, end);
    run(machine, (Destination){.totals = totals});
    dim_t length = machine->length, rest = length % BLOCK, whole = length - rest;
    bool along = plan->mode == PLAN_ALONG;
    for (int r = 0; r < plan->program->result_count; r++) {
        const Fold *fold = plan->folds[r];
        Totals these = {totals[r]}, last = totals_at(fold, these, along ? 0 : whole);
        if (plan->sunk >> r & 1) {
            if (plan->lagging >> r & 1)
                fold->across(last, machine->lags[r], rest ? rest : BLOCK, 1, 0, 0);
            else if (rest) fold->merge(last, (Totals){machine->last_totals[r]}, rest);
            continue;
        }
        const char *in = machine_result(machine, r);
        fold->across(these, in, along ? BLOCK : whole, along ? whole / BLOCK : 1, BLOCK, 0);
        fold->across(last, in + whole * plan->steps[plan->program->results[r]].size, rest, 1, 0, 0);
    }
    return length;
}
