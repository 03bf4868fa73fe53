// Computing results over inputs that end with them.
#include "backend/common/expression/overwrite.h"

#include "backend/common/memory/pointers.h"

// One pass at a time overwrites, and holds this until its roots are stored.
static Lock overwriting = LOCK_INITIALIZER;
static const Pass *claimant;

// Whether the array is all of a buffer of ours, and each element is read only in its own place.
static bool can_donate(const Array *stored, const Program *program) {
    const Buffer *buffer = stored->layout.buffer;
    if (stored->is_view || !shape_equal(stored->dims, program->dims) || stored->layout.offset ||
        buffer->use != USE_ARRAY || buffer->manager || atomic_load(&buffer->references) != 1 ||
        array_is_exposed(stored) || pointer_is_held(buffer)) {
        return false;
    }
    for (int i = 0; i < program->input_count; i++) {
        const Layout *input = &program->inputs[i];
        if (input->buffer == buffer &&
            (program_input_wrap(program, i) || !shape_is_contiguous(program->dims, input->strides)))
            return false;
    }
    return true;
}

void overwrite_claim(Pass *pass, const Survey *own) {
    Program *program = &pass->program;
    for (int r = 0; r < pass->root_count; r++) {
        // A result that is a mere load would be copied after the others had been written.
        if (!program->code[program->results[r]].arity) return;
    }
    for (int i = 0; i < own->stored_count; i++) {
        const Array *donor = own->stored[i];
        int r = 0;
        while (r < pass->root_count &&
               (program->outputs[r].buffer || program_output_wrap(program, r) ||
                type_size(pass->roots[r]->type) != type_size(donor->type))) {
            r++;
        }
        if (r == pass->root_count || !overwrite_would_pay(pass->roots[r]) ||
            !can_donate(donor, program)) {
            continue;
        }
        if (claimant != pass && !lock_acquire_if_free(&overwriting)) return;
        claimant = pass;
        program->outputs[r].buffer = buffer_retain(donor->layout.buffer);
    }
    for (int r = 0; r < pass->root_count && claimant == pass; r++) pass->roots[r]->claimed = true;
}

void overwrite_end(const Pass *pass) {
    if (claimant != pass) return;
    for (int r = 0; r < pass->root_count; r++) pass->roots[r]->claimed = false;
    claimant = NULL;
    lock_release(&overwriting);
}

bool overwrite_has_reductions(void) { return claimant && claimant->program.folds_lines; }

void overwrite_wait(void) {
    lock_acquire(&overwriting);
    lock_release(&overwriting);
}
