// Choosing a program's loops: their order, and which of them merge.
#include "backend/common/expression/program.h"

#include <stdlib.h>

#include "base/type.h"

typedef struct {
    Shape *strides;
    Wrap *wrap; // or null
} Access;

static int list_accesses(Program *program, int outputs, Access *accesses) {
    int count = 0;
    for (int i = 0; i < program->input_count; i++) {
        accesses[count++] =
            (Access){&program->inputs[i].strides, (Wrap *)program_input_wrap(program, i)};
    }
    for (int i = 0; i < outputs; i++) {
        accesses[count++] =
            (Access){&program->outputs[i].strides, (Wrap *)program_output_wrap(program, i)};
    }
    return count;
}

static Shape permuted(Shape shape, const int *order) {
    return shape_of(shape.n[order[0]], shape.n[order[1]], shape.n[order[2]], shape.n[order[3]]);
}

void program_permute(Program *program, int outputs, const int order[AF_MAX_DIMS]) {
    Access accesses[MAX_INPUTS + MAX_OUTPUTS];
    for (int i = list_accesses(program, outputs, accesses) - 1; i >= 0; i--) {
        Wrap *wrap = accesses[i].wrap;
        *accesses[i].strides = permuted(*accesses[i].strides, order);
        if (wrap) *wrap = (Wrap){permuted(wrap->starts, order), permuted(wrap->periods, order)};
    }
    program->dims = permuted(program->dims, order);
}

// Sorts the dimensions by a layout's strides. Gives whether that moves any. Those of 1 stay.
static bool order_of(Shape dims, Shape strides, int order[AF_MAX_DIMS]) {
    bool moves = false;
    for (int d = 0; d < AF_MAX_DIMS; d++) order[d] = d;
    for (int a = 0; a < AF_MAX_DIMS; a++) {
        for (int b = a + 1; b < AF_MAX_DIMS && dims.n[a] > 1; b++) {
            if (dims.n[b] == 1 || llabs(strides.n[order[b]]) >= llabs(strides.n[order[a]]))
                continue;
            int first = order[b];
            order[b] = order[a];
            order[a] = first;
            moves = true;
        }
    }
    return moves;
}

bool program_reading_order(const Program *program, int order[AF_MAX_DIMS]) {
    int votes = 0;
    for (int i = 0; i < program->input_count; i++) {
        const Layout *input = &program->inputs[i];
        bool whole = input->buffer;
        for (int d = 0; d < AF_MAX_DIMS; d++)
            whole = whole && (input->strides.n[d] || program->dims.n[d] == 1);
        int own[AF_MAX_DIMS];
        if (!whole) continue;
        if (!order_of(program->dims, input->strides, own)) votes--;
        else votes += order_of(program->dims, input->strides, order);
    }
    return votes > 0;
}

void program_follow_output(Program *program) {
    int order[AF_MAX_DIMS];
    if (program->folds_lines) return;
    if (order_of(program->dims, program->outputs[0].strides, order))
        program_permute(program, program->result_count, order);
    if (program_reading_order(program, order) && order[0] > 1) {
        int swap[] = {0, order[0], 2, 3};
        swap[order[0]] = 1;
        program_permute(program, program->result_count, swap);
    }
}

// Makes dimension `d` the slower part of dimension `into`, which has `extent` so far.
static void merge(Access access, int into, int d, dim_t extent) {
    if (extent == 1) access.strides->n[into] = access.strides->n[d];
    if (!access.wrap) return;
    access.wrap->starts.n[into] = access.wrap->starts.n[d] * extent;
    access.wrap->periods.n[into] = access.wrap->periods.n[d] * extent;
}

void program_collapse(Program *program, int outputs) {
    program->rank = 1;
    if (program->dims.n[0] > 1 && shape_elements(program->dims) == program->dims.n[0] &&
        !(program->wrapped_inputs | program->wrapped_outputs)) {
        return;
    }
    Access accesses[MAX_INPUTS + MAX_OUTPUTS];
    int count = list_accesses(program, outputs, accesses), rank = 0;
    dim_t *dims = program->dims.n;
    for (int d = 0; d < AF_MAX_DIMS; d++) {
        dim_t extent = dims[d];
        if (extent == 1) continue;
        dims[d] = 1;
        bool merges = rank > program->folds_lines;
        for (int i = 0; i < count && merges; i++) {
            const dim_t *strides = accesses[i].strides->n;
            merges = strides[d] == strides[rank - 1] * dims[rank - 1] &&
                     !(accesses[i].wrap && accesses[i].wrap->periods.n[rank - 1]);
        }
        rank += !merges;
        for (int i = 0; i < count; i++) merge(accesses[i], rank - 1, d, dims[rank - 1]);
        dims[rank - 1] *= extent;
    }
    for (int i = 0; i < count; i++) {
        Wrap *wrap = accesses[i].wrap;
        if (!rank) accesses[i].strides->n[0] = 1;
        for (int d = rank; wrap && d < AF_MAX_DIMS; d++) wrap->starts.n[d] = wrap->periods.n[d] = 0;
    }
    program->rank = MAXIMUM(rank, 1);
}
