// Folding a stored array, or a block of one, where it lies and many rows at a time.
#include "backend/cpu/expression/stored_rows.h"

#include <string.h>

#include "backend/cpu/expression/interpreter.h"
#include "backend/cpu/walk.h"

// Whether an instruction converts its operand to a type that has all its values.
static bool widens(const Program *program, const Instruction *instruction) {
    if (!is_cast(instruction->op)) return false;
    af_dtype from = program->code[instruction->operands[0]].type, to = instruction->type;
    return type_size(to) > type_size(from) &&
           type_is(from, KIND_FLOAT) == type_is(to, KIND_FLOAT) &&
           (type_is(to, KIND_SIGNED) || !type_is(from, KIND_SIGNED));
}

static bool compares_bytes_with_zero(const Program *program, const Instruction *instruction) {
    if (instruction->op != OP_UNEQUAL) return false;
    const Instruction *other = &program->code[instruction->operands[1]];
    return other->op == OP_CONSTANT && other->type == u8 &&
           !program->constants[other->operands[0]].u8;
}

StoredRows stored_rows(const Program *program, Reducer reducer, dim_t row) {
    const StoredRows none = {.pitch = row};
    const Layout *input = &program->inputs[0];
    if (program->result_count > 1 || program->input_count != 1 || program->wrapped_inputs ||
        input->strides.n[0] != 1 || (program->rank > 1 && program->dims.n[0] != row) ||
        program->rank > 2) {
        return none;
    }
    const Instruction *code = program->code, *result = &code[program->results[0]], *source = result;
    while (widens(program, source)) source = &code[source->operands[0]];
    af_dtype type = source->type;
    if (compares_bytes_with_zero(program, source)) type = b8, source = &code[source->operands[0]];
    const Fold *fold = fold_for(type == f16 ? f32 : type, reducer);
    if (source->op != OP_LOAD || !fold ||
        fold->total_size != fold_for(result->type, reducer)->total_size) {
        return none;
    }
    return (StoredRows){layout_address(input, (Shape){{0}}, type_size(type)),
                        program->rank == 2 ? input->strides.n[1] : row, type, fold};
}

// It writes at least a block.
static void widen_halves(float *to, const uint16_t *from, dim_t count) {
    Loop *loop = ISA_CHOSEN(Loops, loops)->loops[f16][OP_TO_F32];
    dim_t whole = count - count % BLOCK;
    Value in = {from, BLOCK};
    loop(to, &in, &in, &in, (int)(whole / BLOCK), NULL);
    if (whole == count) return;
    uint16_t padded[BLOCK] = {0};
    dim_t last = MAXIMUM(count - BLOCK, 0);
    in.data = whole ? from + last : memcpy(padded, from, (size_t)count * sizeof *padded);
    loop(to + last, &in, &in, &in, 1, NULL);
}

// Folds f16 as f32, a panel at a time.
static void fold_halves(const Fold *fold, bool along, Totals totals, const uint16_t *in,
                        dim_t width, dim_t rows, dim_t pitch, dim_t first) {
    enum { PANEL = 4096, ROWS_ACROSS = 8 };
    alignas(64) float panel[PANEL + BLOCK];
    dim_t columns = MINIMUM(width, along ? PANEL : PANEL / ROWS_ACROSS), band = PANEL / columns;
    for (dim_t y = 0; y < rows; y += band) {
        dim_t height = MINIMUM(band, rows - y);
        for (dim_t x = 0; x < width; x += columns) {
            dim_t count = MINIMUM(columns, width - x), runs = count == pitch ? 1 : height;
            for (dim_t r = 0; r < runs; r++)
                widen_halves(panel + r * count, in + (y + r) * pitch + x, count * height / runs);
            if (along)
                fold_rows(fold, sizeof *panel, totals_at(fold, totals, y), (const char *)panel,
                          count, height, count, first + x);
            else fold->across(totals_at(fold, totals, x), panel, count, height, count, first + y);
        }
    }
}

void stored_fold_along(const StoredRows *in, Totals totals, dim_t start, dim_t width, dim_t rows,
                       dim_t first) {
    int size = type_size(in->type);
    const void *elements = in->memory + start * size;
    if (in->type == f16)
        fold_halves(in->fold, true, totals, elements, width, rows, in->pitch, first);
    else fold_rows(in->fold, size, totals, elements, width, rows, in->pitch, first);
}

void stored_fold_across(const StoredRows *in, Totals totals, dim_t start, dim_t width, dim_t rows,
                        dim_t pitch, dim_t first) {
    const void *elements = in->memory + start * type_size(in->type);
    if (in->type == f16) fold_halves(in->fold, false, totals, elements, width, rows, pitch, first);
    else in->fold->across(totals, elements, width, rows, pitch, first);
}
