// The tile interpreter.
#include "backend/cpu/expression/interpreter.h"

#include <string.h>

#include "backend/cpu/simd/moves.h"
#include "backend/cpu/walk.h"

static void fill(void *to, const void *element, int size, dim_t count) {
    mover_for(size)->copy(to, (const dim_t[]){1, 0}, element, (const dim_t[]){0, 0}, count, 1);
}

// Copies the tile between a layout and a register, in the direction that `storing` says.
static void move(const Machine *machine, const Layout *layout, Value value, int size, dim_t length,
                 bool storing) {
    const Mover *mover = mover_for(size);
    Shape at = machine->at;
    for (dim_t done = 0; done < length;) {
        Rectangle part = walk_next(machine->plan->program->dims, &at, length - done);
        char *memory = layout_address(layout, part.at, size);
        dim_t step = value.step != 0, strides[] = {step, step * part.width};
        char *held = (char *)value.data + step * done * size;
        if (storing) mover->copy(memory, layout->strides.n, held, strides, part.width, part.rows);
        else mover->copy(held, strides, memory, layout->strides.n, part.width, part.rows);
        done += part.width * part.rows;
    }
}

void machine_start(Machine *machine, const Plan *plan) {
    machine->plan = plan;
    machine->position = 0;
    machine->ahead = machine->arena;
    machine->at = (Shape){{0}};
    const Program *program = plan->program;
    for (int i = 0; i < program->length; i++) {
        const Step *step = &plan->steps[i];
        int number = program->code[i].operands[0];
        if (step->kind == STEP_CONSTANT) {
            const void *element = &program->constants[number];
            if (program->code[i].op == OP_LOAD)
                element = layout_address(&program->inputs[number], machine->at, step->size);
            fill(machine->arena + step->home, element, step->size, BLOCK);
            machine->values[i] = (Value){machine->arena + step->home, 0};
        } else if (step->kind == STEP_PERIODIC) {
            move(machine, &program->inputs[number], (Value){machine->arena + step->home, BLOCK},
                 step->size, plan->tile + program->dims.n[0], false);
        }
    }
}

// Reads in place where it can. The last block may then run past the tile, but not past the buffer.
static Value load(Machine *machine, const Step *step, const Layout *layout, char *home,
                  dim_t length) {
    int size = step->size;
    const char *first = layout_address(layout, machine->at, size);
    const char *limit = (char *)layout->buffer->memory + layout->buffer->bytes;
    dim_t padded = ROUND_UP(length, BLOCK);
    if (step->in_a_row && padded * size <= limit - first) {
        machine->ahead = first + length * size;
        return (Value){first, BLOCK};
    }
    if (!machine->plan->spans_rows && layout->strides.n[0] == 0) {
        fill(home, first, size, BLOCK);
        return (Value){home, 0};
    }
    Value value = {home, BLOCK};
    move(machine, layout, value, size, length, false);
    if (padded > length) fill(home + length * size, home, size, padded - length);
    return value;
}

static Value number(const Machine *machine, const Layout *layout, int64_t *home, dim_t length) {
    Shape at = machine->at;
    dim_t step = layout->strides.n[0], done = 0;
    while (done < length) {
        Rectangle part = walk_next(machine->plan->program->dims, &at, length - done);
        for (dim_t y = 0; y < part.rows; y++, done += part.width) {
            dim_t next = layout_offset(layout, part.at) + y * layout->strides.n[1];
            for (dim_t x = 0; x < part.width; x++, next += step) home[done + x] = next;
        }
    }
    while (done % BLOCK) home[done++] = 0;
    return (Value){home, BLOCK};
}

static dim_t start_tile(Machine *machine, dim_t position, dim_t end, dim_t most) {
    const Plan *plan = machine->plan;
    dim_t row = plan->program->dims.n[0], x = machine->at.n[0] + position - machine->position;
    if (x >= 0 && x < row) machine->at.n[0] = x;
    else machine->at = walk_locate(plan->program->dims, position);
    machine->position = position;
    dim_t length = MINIMUM(end - position, most);
    return plan->spans_rows ? length : MINIMUM(length, row - machine->at.n[0]);
}

// Whether results may be computed straight into their outputs, where those are in a row.
typedef enum { INDIRECT, DIRECT, DIRECT_IF_STREAMED } Directness;

static Value compute(Machine *machine, const Step *step, char *home, int blocks,
                     Directness directness) {
    const Value *values = machine->values;
    const uint8_t *operands = step->links.operands;
    size_t moves = 0;
    for (int k = 0; k < step->links.count; k++) moves |= values[operands[k]].step;
    bool streaming = false;
    if (step->output >= 0 && directness && moves) {
        const Layout *output = &machine->plan->program->outputs[step->output];
        char *to = layout_address(output, machine->at, step->size);
        bool can_stream = step->kind == STEP_CHAIN && (uintptr_t)to % CACHE_LINE == 0;
        if (plan_is_in_a_row(machine->plan, output) && (directness == DIRECT || can_stream)) {
            home = to;
            streaming = directness == DIRECT_IF_STREAMED;
        }
    }
    if (!moves) blocks = 1;
    if (step->kind == STEP_CHAIN) step->chain(home, &step->links, values, blocks, streaming);
    else
        step->loop(home, &values[operands[0]], &values[operands[1]], &values[operands[2]], blocks,
                   machine->ahead);
    return (Value){home, moves};
}

static void run(Machine *machine, dim_t length, Directness directness) {
    const Program *program = machine->plan->program;
    int blocks = (int)DIVIDE_UP(length, BLOCK);
    for (int i = 0; i < program->length; i++) {
        const Step *step = &machine->plan->steps[i];
        if (step->kind == STEP_NONE || step->kind == STEP_CONSTANT) continue;
        char *home = machine->arena + step->home;
        Value *value = &machine->values[i];
        if (step->links.count) {
            *value = compute(machine, step, home, blocks, directness);
            continue;
        }
        const Layout *input = &program->inputs[program->code[i].operands[0]];
        if (step->kind == STEP_LOAD) *value = load(machine, step, input, home, length);
        else if (step->kind == STEP_POSITION)
            *value = number(machine, input, (int64_t *)home, length);
        else *value = (Value){home + machine->at.n[0] * step->size, BLOCK};
    }
}

dim_t machine_store(Machine *machine, dim_t position, dim_t end, bool streaming) {
    // Only whole blocks go straight to an output, so a long tile leaves its ragged end to the next.
    enum { WORTH_SPLITTING = 8 * BLOCK };
    const Plan *plan = machine->plan;
    const Program *program = plan->program;
    dim_t length = start_tile(machine, position, end, plan->tile);
    if (streaming && length == plan->tile && !plan->spans_rows &&
        plan_is_in_a_row(plan, &program->outputs[0])) {
        // The tiles that follow then start on a cache line, and are streamed whole.
        int size = plan->steps[program->results[0]].size;
        uintptr_t past =
            (uintptr_t)layout_address(&program->outputs[0], machine->at, size) % CACHE_LINE;
        if (past && (dim_t)past / size < length) length -= (dim_t)past / size;
    } else if (length >= WORTH_SPLITTING) {
        length -= length % BLOCK;
    }
    run(machine, length, length % BLOCK ? INDIRECT : streaming ? DIRECT_IF_STREAMED : DIRECT);
    for (int r = 0; r < program->result_count; r++) {
        const Layout *output = &program->outputs[r];
        const Value *value = &machine->values[program->results[r]];
        int size = plan->steps[program->results[r]].size;
        char *to = layout_address(output, machine->at, size);
        if (to == value->data) continue;
        if (!value->step || !plan_is_in_a_row(plan, output)) {
            move(machine, output, *value, size, length, true);
        } else if (streaming) {
            ISA_CHOSEN(Moves, moves)->stream(to, value->data, (size_t)(length * size));
        } else {
            memcpy(to, value->data, (size_t)(length * size));
        }
    }
    return length;
}

dim_t machine_read(Machine *machine, dim_t position, dim_t end, const void **elements) {
    const Plan *plan = machine->plan;
    int result = plan->program->results[0];
    const Step *step = &plan->steps[result];
    if (step->kind == STEP_LOAD && step->in_a_row) {
        dim_t length = start_tile(machine, position, end, end - position);
        *elements = layout_address(&plan->program->inputs[0], machine->at, step->size);
        return length;
    }
    dim_t length = start_tile(machine, position, end, plan->tile);
    run(machine, length, INDIRECT);
    char *home = machine->arena + step->home;
    if (!machine->values[result].step && length > 1)
        fill(home + step->size, home, step->size, length - 1);
    *elements = machine->values[result].data;
    return length;
}
