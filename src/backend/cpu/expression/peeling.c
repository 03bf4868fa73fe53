// Cutting the ends off a program's rows.
#include "backend/cpu/expression/peeling.h"

#include "backend/cpu/expression/plan.h"

// Shorter rows are gathered anyway, and beside longer ones the ends cost little.
enum { SHORTEST_ROW = 104, LONGEST_ROW = 1024, WIDEST_END = 4 };

// Each part has to be planned.
enum { FEWEST_ELEMENTS = 1 << 15 };

// Widens an end to take in the wrap's seam. Gives false if that is near neither.
static bool take_in_seam(const Wrap *wrap, dim_t *cuts) {
    if (!wrap || !wrap->periods.n[0]) return true;
    dim_t width = cuts[PEELED_PARTS], seam = width - wrap->starts.n[0];
    if (wrap->periods.n[0] != width) return false;
    if (seam <= WIDEST_END) cuts[1] = MAXIMUM(cuts[1], seam);
    else cuts[2] = MINIMUM(cuts[2], seam);
    return width - cuts[2] <= WIDEST_END;
}

// Short rows that are not peeled are gathered, which costs less than a tile for each until they
// have many bytes.
static bool is_cheaper_gathered(const Program *program) {
    enum { MOST_BYTES = 1024 };
    int bytes = 0;
    for (const Instruction *at = program->code; at < program->code + program->length; at++) {
        if (at->op == OP_LOAD && program_input_wrap(program, at->operands[0]))
            bytes += type_size(at->type);
    }
    for (int r = 0; r < program->result_count; r++) {
        if (program_output_wrap(program, r)) bytes += type_size(program_result_type(program, r));
    }
    return program->dims.n[0] < SHORT_SEAMED_ROW && program->dims.n[0] * bytes < MOST_BYTES;
}

bool peeling_find_cuts(const Program *program, dim_t cuts[PEELED_PARTS + 1]) {
    dim_t width = program->dims.n[0];
    if (!(program->wrapped_inputs | program->wrapped_outputs) || program->folds_lines ||
        width < SHORTEST_ROW || width > LONGEST_ROW ||
        shape_elements(program->dims) < FEWEST_ELEMENTS || is_cheaper_gathered(program))
        return false;
    cuts[0] = cuts[1] = 0;
    cuts[2] = cuts[3] = width;
    for (int i = 0; i < program->input_count; i++) {
        if (!take_in_seam(program_input_wrap(program, i), cuts)) return false;
    }
    for (int r = 0; r < program->result_count; r++) {
        if (!take_in_seam(program_output_wrap(program, r), cuts)) return false;
    }
    return cuts[2] - cuts[1] < width;
}

// Has the layout start at `begin`. Its wrap, which may be null, keeps only a seam before `end`.
// Gives whether anything is left of the wrap.
static bool narrow(Layout *layout, Wrap *wrap, dim_t begin, dim_t end) {
    dim_t start = begin, period = wrap ? wrap->periods.n[0] : 0;
    if (period) {
        start = wrap->starts.n[0] = (begin + wrap->starts.n[0]) % period;
        if (start + end - begin > period) return true;
        wrap->starts.n[0] = wrap->periods.n[0] = 0;
    }
    layout->offset += start * layout->strides.n[0];
    return wrap && !shape_equal(wrap->periods, (Shape){{0}});
}

void peeling_take(Program *part, const Program *program, dim_t begin, dim_t end) {
    *part = *program;
    part->dims.n[0] = end - begin;
    for (int i = 0; i < part->input_count; i++) {
        if (!narrow(&part->inputs[i], (Wrap *)program_input_wrap(part, i), begin, end))
            part->wrapped_inputs &= ~(1ULL << i);
    }
    for (int r = 0; r < part->result_count; r++) {
        if (!narrow(&part->outputs[r], (Wrap *)program_output_wrap(part, r), begin, end))
            part->wrapped_outputs &= ~(1ULL << r);
    }
    program_collapse(part, part->result_count);
}
