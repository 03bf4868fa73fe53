// Choosing a program's kernel.
#include "backend/gpu/variant.h"

#include <stdlib.h>
#include <string.h>

#include "base/type.h"

enum { PACK_BYTES = 16, WIDEST_RAGGED = 4, FOLD_WIDTH = 4 };

// Beyond these a thread has enough to do with one word, and packs would exhaust its registers.
enum { MANY_INSTRUCTIONS = 128, MANY_LAYOUTS = 16, WORD_BYTES = 4 };

static int choose_width(const Program *program, const Reduction *reduction) {
    int widest = 1;
    bool rounds = false;
    for (int i = 0; i < program->length; i++) {
        if (program->code[i].op == OP_LOAD)
            widest = MAXIMUM(widest, type_size(program->code[i].type));
    }
    for (int r = 0; r < program->result_count; r++) {
        widest = MAXIMUM(widest, type_size(program_result_type(program, r)));
        rounds |= reduction && type_is(program_result_type(program, r), KIND_FLOATING);
    }
    bool large = program->length > MANY_INSTRUCTIONS ||
                 program->input_count + program->result_count > MANY_LAYOUTS;
    int width = MAXIMUM((large ? WORD_BYTES : PACK_BYTES) / widest, 1);
    if (program->rank > 1 && program->dims.n[0] % width) width = MINIMUM(width, WIDEST_RAGGED);
    // The width sets the order of a sum, so there it may depend on nothing but the extents.
    if (rounds || program->folds_lines) width = FOLD_WIDTH;

    dim_t run = program->folds_lines ? program->dims.n[0] : 0; // which no pack may leave
    if (reduction && reduction->inner > 1) run = reduction->inner;
    else if (reduction && reduction->outer > 1) run = reduction->length;
    return run % width ? 1 : width;
}

// Whether the distance from the first element to any other fits 32 bits, with room for a launch to
// overshoot.
static bool is_near(const Program *program, const Layout *layout, const Wrap *wrap) {
    dim_t reach = 0;
    for (int d = 0; d < program->rank; d++) {
        dim_t period = wrap ? wrap->periods.n[d] : 0;
        reach += period + llabs(layout->strides.n[d]) * (period ? period : program->dims.n[d]);
    }
    return reach < 1 << 30;
}

// A pack must start at a multiple of its width, must not wrap around, and can cross the end of a
// row only into a row that follows it in memory.
static bool can_pack(const Variant *variant, const Program *program, const Layout *layout,
                     const Wrap *wrap) {
    const dim_t *strides = layout->strides.n;
    int width = variant->width;
    if (wrap && (variant->ragged || wrap->starts.n[0] % width || wrap->periods.n[0] % width))
        return false;
    for (int d = 1; d < program->rank; d++) {
        bool follows = strides[d] == strides[d - 1] * program->dims.n[d - 1];
        if (variant->ragged ? !follows : strides[d] % width != 0) return false;
    }
    return width > 1 && strides[0] == 1 && layout->offset % width == 0 &&
           (uintptr_t)layout->buffer->memory % PACK_BYTES == 0;
}

static Access choose_access(Variant *variant, const Program *program, const Layout *layout,
                            const Wrap *wrap) {
    Access access = {.packed = layout->buffer && can_pack(variant, program, layout, wrap)};
    for (int d = 0; wrap && d < program->rank; d++) {
        if (!wrap->periods.n[d]) continue;
        access.wrapped |= 1 << d;
        if (program->dims.n[d] > wrap->periods.n[d]) access.tiled |= 1 << d;
    }
    variant->wide |= !is_near(program, layout, wrap);
    return access;
}

// What a layout takes of a kernel's arguments, with the padding after it.
static int layout_bytes(const Variant *variant, Access access) {
    int indices = variant->rank + 2 * __builtin_popcount(access.wrapped);
    return 16 + ROUND_UP(indices * (variant->wide ? 8 : 4), 8);
}

static int argument_bytes(const Variant *variant, const Program *program) {
    int bytes = FIXED_ARGUMENT_BYTES;
    for (int i = 0; i < program->length; i++) {
        if (program->code[i].op == OP_CONSTANT)
            bytes += MAXIMUM(type_size(program->code[i].type), 8);
    }
    for (int i = 0; i < program->input_count; i++)
        bytes += layout_bytes(variant, variant->inputs[i]);
    for (int r = 0; r < program->result_count; r++)
        bytes += layout_bytes(variant, variant->outputs[r]);
    return bytes;
}

void variant_choose(Variant *variant, const DriverFacts *facts, const Program *program,
                    const Reduction *reduction) {
    memset(variant, 0, offsetof(Variant, code));
    variant->rank = (uint8_t)program->rank;
    variant->length = (uint16_t)program->length;
    variant->result_count = (uint8_t)program->result_count;
    variant->folds_lines = program->folds_lines;
    variant->reduced = reduction != NULL;
    variant->across = reduction && reduction->inner > 1;
    memcpy(variant->results, program->results, (size_t)program->result_count * sizeof(uint16_t));
    memcpy(variant->code, program->code, (size_t)program->length * sizeof(Instruction));

    variant->width = (uint8_t)choose_width(program, reduction);
    variant->ragged = program->rank > 1 && program->dims.n[0] % variant->width;
    variant->wide = facts->always_wide || shape_elements(program->dims) >= 1 << 30;
    for (int i = 0; i < program->input_count; i++) {
        variant->inputs[i] =
            choose_access(variant, program, &program->inputs[i], program_input_wrap(program, i));
    }
    for (int r = 0; r < program->result_count && !reduction; r++) {
        variant->outputs[r] =
            choose_access(variant, program, &program->outputs[r], program_output_wrap(program, r));
    }
    for (int r = 0; r < MINIMUM(program->result_count, MAX_SIBLINGS) && reduction; r++)
        variant->reducers[r] = (uint8_t)reduction->results[r].reducer;
    variant->spilled = argument_bytes(variant, program) > facts->argument_bytes;
}
