// Moving tiles between memory and registers.
#include "backend/cpu/expression/tiles.h"

// Goes through a tile in rectangles that do not cross a seam of one layout.
typedef struct {
    const Wrap *wrap;
    Shape dims, at;
    dim_t left, done; // elements after the part, and before it
    Rectangle part;
    dim_t x, y;      // of the piece, in the part
    Rectangle piece; // as the layout is addressed
} Pieces;

static Pieces pieces_of(const Machine *machine, const Wrap *wrap, dim_t length) {
    Pieces p; // field by field, because clearing it all is slow beside a short tile
    p.wrap = wrap;
    p.dims = machine->plan->program->dims;
    p.at = machine->at;
    p.left = length;
    p.done = p.x = p.y = p.part.width = p.part.rows = p.piece.width = p.piece.rows = 0;
    return p;
}

static dim_t before_seam(const Pieces *pieces, int dim, dim_t most) {
    dim_t period = pieces->wrap ? pieces->wrap->periods.n[dim] : 0;
    return period ? MINIMUM(most, period - pieces->piece.at.n[dim]) : most;
}

static inline bool pieces_next(Pieces *p) {
    if ((p->x += p->piece.width) == p->part.width) p->x = 0, p->y += p->piece.rows;
    if (p->y == p->part.rows) {
        if (!p->left) return false;
        p->done += p->part.width * p->part.rows;
        p->part = walk_next(p->dims, &p->at, p->left);
        p->left -= p->part.width * p->part.rows;
        p->y = 0;
    }
    for (int d = 0; d < AF_MAX_DIMS; d++)
        p->piece.at.n[d] = wrapped(p->wrap, d,
                                   p->part.at.n[d] + (d == 0   ? p->x
                                                      : d == 1 ? p->y
                                                               : 0));
    p->piece.width = before_seam(p, 0, p->part.width - p->x);
    p->piece.rows = before_seam(p, 1, p->part.rows - p->y);
    return true;
}

// Where in the tile the piece starts.
static dim_t piece_position(const Pieces *p) { return p->done + p->x + p->y * p->part.width; }

// Copies between a layout and a register, in the direction that `storing` says.
static void move(Pieces p, const Layout *layout, Value value, int size, bool storing) {
    const Mover *mover = mover_for(size);
    while (pieces_next(&p)) {
        char *memory = layout_address(layout, p.piece.at, size);
        dim_t step = value.step != 0, strides[] = {step, step * p.part.width};
        dim_t width = p.piece.width, rows = p.piece.rows;
        char *held = (char *)value.data + step * piece_position(&p) * size;
        if (storing) mover->copy(memory, layout->strides.n, held, strides, width, rows);
        else mover->copy(held, strides, memory, layout->strides.n, width, rows);
    }
}

static void number(Pieces p, const Layout *layout, int64_t *home) {
    while (pieces_next(&p)) {
        for (dim_t y = 0, step = layout->strides.n[0], width = p.piece.width; y < p.piece.rows;
             y++) {
            int64_t *row = home + piece_position(&p) + y * p.part.width;
            dim_t next = layout_offset(layout, p.piece.at) + y * layout->strides.n[1];
            for (dim_t x = 0; x < width; x++, next += step) row[x] = next;
        }
    }
}

Value tile_load(Machine *machine, int i) {
    const Plan *plan = machine->plan;
    const Program *program = plan->program;
    const Step *step = &plan->steps[i];
    char *home = machine->arena + step->home;
    int size = step->size, operand = program->code[i].operands[0];
    if (step->kind == STEP_CONSTANT) {
        fill(home, &program->constants[operand], size, BLOCK);
        return (Value){home, 0};
    }
    if (step->kind == STEP_PERIODIC) return (Value){home + machine->at.n[0] * size, BLOCK};
    if (step->kind == STEP_TURNED) {
        dim_t x = machine->at.n[0] - machine->panel.n[0],
              y = machine->at.n[1] - machine->panel.n[1];
        return (Value){home + (x + y * plan_panel_pitch(plan)) * size, BLOCK};
    }
    const Layout *layout = &program->inputs[operand];
    const Wrap *wrap = program_input_wrap(program, operand);
    if (step->motion != MOVING) {
        int64_t offset = tile_offset(machine, layout, wrap);
        fill(home,
             layout->buffer ? (char *)layout->buffer->memory + offset * size : (char *)&offset,
             size, BLOCK);
        return (Value){home, 0};
    }
    dim_t length = machine->length, padded = machine->padded;
    Value value = {home, BLOCK};
    if (layout->buffer) move(pieces_of(machine, wrap, length), layout, value, size, false);
    else number(pieces_of(machine, wrap, length), layout, (int64_t *)home);
    if (padded > length) fill(home + length * size, home, size, padded - length);
    return value;
}

void tile_fill_period(Machine *machine, int i) {
    const Program *program = machine->plan->program;
    const Step *step = &machine->plan->steps[i];
    int operand = program->code[i].operands[0];
    Pieces pieces =
        pieces_of(machine, program_input_wrap(program, operand), plan_period_room(machine->plan));
    pieces.dims = shape_of(program->dims.n[0], pieces.left, 1, 1);
    Layout row = program->inputs[operand];
    row.strides = shape_of(row.strides.n[0], 0, 0, 0);
    move(pieces, &row, (Value){machine->arena + step->home, BLOCK}, step->size, false);
}

void tile_fill_panels(Machine *machine) {
    const Plan *plan = machine->plan;
    const Program *program = plan->program;
    Shape start = machine->at;
    start.n[0] &= -plan->tile;
    start.n[1] &= -plan->panel_rows;
    if (shape_equal(start, machine->panel)) return;
    machine->panel = start;
    dim_t width = MINIMUM(plan->tile, program->dims.n[0] - start.n[0]);
    dim_t rows = MINIMUM(plan->panel_rows, program->dims.n[1] - start.n[1]);
    for (int i = 0; i < program->length; i++) {
        const Step *step = &plan->steps[i];
        if (step->kind != STEP_TURNED) continue;
        const Layout *input = &program->inputs[program->code[i].operands[0]];
        mover_for(step->size)
            ->transpose(machine->arena + step->home, plan_panel_pitch(plan),
                        layout_address(input, start, step->size), input->strides.n[0], width, rows);
    }
}

void tile_store(const Machine *machine, int result, bool streaming) {
    const Plan *plan = machine->plan;
    const Program *program = plan->program;
    Value value = machine->values[program->results[result]];
    int size = plan->steps[program->results[result]].size;
    size_t bytes = (size_t)(machine->length * size);
    char *to = tile_output(machine, result, size);
    if (!value.step || !(plan->outputs_in_a_row >> result & 1)) {
        move(pieces_of(machine, program_output_wrap(program, result), machine->length),
             &program->outputs[result], value, size, true);
    } else if (to != value.data) {
        // Not memcpy: its string instruction is very slow on Zen where `to` is a short shift away.
        const dim_t strides[] = {1, 0};
        if (streaming) ISA_CHOSEN(Moves, moves)->stream(to, value.data, bytes);
        else mover_for(size)->copy(to, strides, value.data, strides, machine->length, 1);
    }
}
