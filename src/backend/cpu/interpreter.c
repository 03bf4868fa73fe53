// The tile interpreter.
#include "backend/cpu/interpreter.h"

#include <string.h>

#include "backend/cpu/simd/moves.h"
#include "backend/cpu/walk.h"

enum {
    TILE_BYTES = 2048,        // of the widest type; longer tiles let memory fall idle between loads
    WORKING_BYTES = 24 << 10, // all registers together should stay in the first-level cache
    SHORT_ROW = 3 * BLOCK,
};

// Gives each value a register, reusing those whose values are dead. Returns how many it took.
static int assign_registers(Plan *plan) {
    const Program *program = plan->program;
    uint8_t last_use[MAX_INSTRUCTIONS];
    for (int i = 0; i < program->length; i++) {
        const Instruction *instruction = &program->code[i];
        for (int k = 0; k < instruction->arity; k++)
            last_use[instruction->operands[k]] = (uint8_t)i;
    }
    for (int r = 0; r < program->result_count; r++) last_use[program->results[r]] = UINT8_MAX;

    int spare[MAX_INSTRUCTIONS], spare_count = 0, count = 0;
    for (int i = 0; i < program->length; i++) {
        const Instruction *instruction = &program->code[i];
        if (instruction->op == OP_CONSTANT && last_use[i] != UINT8_MAX) {
            plan->steps[i].home = -1;
            continue;
        }
        bool reuses = spare_count && instruction->op != OP_CONSTANT;
        plan->steps[i].home = reuses ? spare[--spare_count] : count++;
        for (int k = 0; k < instruction->arity; k++) {
            int operand = instruction->operands[k];
            if (last_use[operand] != i || plan->steps[operand].home < 0) continue;
            last_use[operand] = UINT8_MAX;
            spare[spare_count++] = plan->steps[operand].home;
        }
    }
    return count;
}

void plan_make(Plan *plan, const Program *program) {
    plan->program = program;
    plan->spans_rows = program->rank > 1 && program->dims.n[0] < SHORT_ROW;
    int registers = assign_registers(plan), widest = 1;
    for (int i = 0; i < program->length; i++) {
        widest = MAXIMUM(widest, type_size(program->code[i].type));
    }
    int block_bytes = BLOCK * widest, register_bytes = TILE_BYTES;
    while (register_bytes > block_bytes && registers * register_bytes > WORKING_BYTES) {
        register_bytes /= 2;
    }
    plan->tile = register_bytes >> __builtin_ctz((unsigned)widest);

    // A constant needs only one block, after the registers.
    const Loops *loops = ISA_CHOSEN(Loops, loops);
    int next_block = registers * register_bytes;
    for (int i = 0; i < program->length; i++) {
        const Instruction *instruction = &program->code[i];
        int *home = &plan->steps[i].home;
        *home = *home >= 0 ? *home * register_bytes : (next_block += block_bytes) - block_bytes;
        plan->steps[i].output = -1;
        if (instruction->arity) {
            af_dtype type = program->code[instruction->operands[0]].type;
            plan->steps[i].loop = loops->loops[type][instruction->op];
        }
    }
    for (int r = 0; r < program->result_count; r++) plan->steps[program->results[r]].output = r;
}

const void *plan_stored_elements(const Plan *plan) {
    const Program *program = plan->program;
    const Instruction *result = &program->code[program->results[0]];
    if (result->op != OP_LOAD || program->rank > 1 || program->inputs[0].strides.n[0] != 1)
        return NULL;
    return layout_address(&program->inputs[0], (Shape){{0}}, type_size(result->type));
}

static void fill(void *to, const void *element, int size, dim_t count) {
    mover_for(size)->copy(to, (const dim_t[]){1, 0}, element, (const dim_t[]){0, 0}, count, 1);
}

void machine_start(Machine *machine, const Plan *plan) {
    machine->plan = plan;
    const Program *program = plan->program;
    for (int i = 0; i < program->length && program->constant_count; i++) {
        const Instruction *instruction = &program->code[i];
        if (instruction->op != OP_CONSTANT) continue;
        char *home = machine->arena + plan->steps[i].home;
        fill(home, &program->constants[instruction->operands[0]], type_size(instruction->type),
             BLOCK);
        machine->values[i] = (Value){home, 0};
    }
}

// Whether a tile's elements follow one another in the layout.
static bool is_in_a_row(const Plan *plan, const Layout *layout) {
    if (!plan->spans_rows) return layout->strides.n[0] == 1;
    return shape_is_contiguous(plan->program->dims, layout->strides);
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

// Reads in place where it can. The last block may then run past the tile, but not past the buffer.
static Value load(const Machine *machine, const Layout *layout, char *home, int size,
                  dim_t length) {
    const Plan *plan = machine->plan;
    const char *first = layout_address(layout, machine->at, size);
    const char *limit = (char *)layout->buffer->memory + layout->buffer->bytes;
    dim_t padded = ROUND_UP(length, BLOCK);
    if (is_in_a_row(plan, layout) && padded * size <= limit - first) return (Value){first, BLOCK};
    if (!plan->spans_rows && layout->strides.n[0] == 0) {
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
    machine->at = walk_locate(plan->program->dims, position);
    dim_t length = MINIMUM(end - position, most);
    return plan->spans_rows ? length : MINIMUM(length, plan->program->dims.n[0] - machine->at.n[0]);
}

// With `direct`, a result is computed straight into its output where that is in a row.
static void run(Machine *machine, dim_t length, bool direct) {
    const Plan *plan = machine->plan;
    const Program *program = plan->program;
    Value *values = machine->values;
    int blocks = (int)DIVIDE_UP(length, BLOCK);
    for (int i = 0; i < program->length; i++) {
        const Instruction *instruction = &program->code[i];
        const uint8_t *operands = instruction->operands;
        char *home = machine->arena + plan->steps[i].home;
        int size = type_size(instruction->type), output = plan->steps[i].output;
        if (instruction->op == OP_LOAD) {
            values[i] = load(machine, &program->inputs[operands[0]], home, size, length);
        } else if (instruction->op == OP_POSITION) {
            values[i] = number(machine, &program->inputs[operands[0]], (int64_t *)home, length);
        } else if (instruction->op != OP_CONSTANT) {
            const Value *a = &values[operands[0]];
            const Value *b = instruction->arity > 1 ? &values[operands[1]] : a;
            const Value *c = instruction->arity > 2 ? &values[operands[2]] : a;
            size_t step = a->step | b->step | c->step;
            if (direct && step && output >= 0 && is_in_a_row(plan, &program->outputs[output])) {
                home = layout_address(&program->outputs[output], machine->at, size);
            }
            plan->steps[i].loop(home, a, b, c, step ? blocks : 1);
            values[i] = (Value){home, step};
        }
    }
}

dim_t machine_store(Machine *machine, dim_t position, dim_t end, bool streaming) {
    const Plan *plan = machine->plan;
    const Program *program = plan->program;
    dim_t length = start_tile(machine, position, end, plan->tile);
    if (streaming && length == plan->tile && !plan->spans_rows &&
        is_in_a_row(plan, &program->outputs[0])) {
        // The tiles that follow then start on a cache line, and are streamed whole.
        int size = type_size(program_result_type(program, 0));
        dim_t past = (dim_t)((uintptr_t)layout_address(&program->outputs[0], machine->at, size) %
                             CACHE_LINE) /
                     size;
        if (past < length) length -= past;
    }
    run(machine, length, !streaming && length % BLOCK == 0);
    for (int r = 0; r < program->result_count; r++) {
        const Layout *output = &program->outputs[r];
        Value value = machine->values[program->results[r]];
        int size = type_size(program_result_type(program, r));
        char *to = layout_address(output, machine->at, size);
        if (!value.step || !is_in_a_row(plan, output)) {
            move(machine, output, value, size, length, true);
        } else if (streaming) {
            ISA_CHOSEN(Moves, moves)->stream(to, value.data, (size_t)(length * size));
        } else if (to != value.data) {
            memcpy(to, value.data, (size_t)(length * size));
        }
    }
    return length;
}

dim_t machine_read(Machine *machine, dim_t position, dim_t end, const void **elements) {
    const Plan *plan = machine->plan;
    const Program *program = plan->program;
    int result = program->results[0], size = type_size(program->code[result].type);
    if (program->code[result].op == OP_LOAD && is_in_a_row(plan, &program->inputs[0])) {
        dim_t length = start_tile(machine, position, end, end - position);
        *elements = layout_address(&program->inputs[0], machine->at, size);
        return length;
    }
    dim_t length = start_tile(machine, position, end, plan->tile);
    run(machine, length, false);
    char *home = machine->arena + plan->steps[result].home;
    if (!machine->values[result].step && length > 1) fill(home + size, home, size, length - 1);
    *elements = machine->values[result].data;
    return length;
}
