// Reductions, in passes. A thread adds up only a short run and the rest is a tree, which keeps
// single precision accurate at any length.
#include "backend/gpu/reduce.h"

#include "backend/gpu/cache.h"
#include "backend/gpu/emit.h"
#include "backend/gpu/parameters.h"
#include "base/type.h"

enum { LONGEST_RUN = 32, SHORTEST_RUN = 4, GROUPS_PER_UNIT = 8, WARP = 32 };

// The least power of two that covers `count`, up to `most`.
static int threads_for(dim_t count, int most) {
    int threads = 1;
    while (threads < count && threads < most) threads *= 2;
    return threads;
}

typedef struct {
    int across, along;
    dim_t part, parts, groups;
} Cut;

static Cut cut_work(const DriverFacts *facts, const Reduction *reduction, int width) {
    bool is_across = reduction->inner > 1;
    int step = is_across ? 1 : width, size = facts->group_size;
    dim_t columns = is_across ? reduction->inner / width : 1,
          steps = DIVIDE_UP(reduction->length, step);
    Cut cut;
    cut.along = threads_for(DIVIDE_UP(steps, SHORTEST_RUN),
                            size / threads_for(columns, MINIMUM(WARP, size)));
    cut.across = threads_for(columns, size / cut.along);
    dim_t blocks =
        DIVIDE_UP(columns, cut.across) * DIVIDE_UP(reduction->outer, size / cut.across / cut.along);
    for (int run = LONGEST_RUN;; run /= 2) {
        cut.part = (dim_t)cut.along * step * run;
        cut.parts = DIVIDE_UP(reduction->length, cut.part);
        cut.groups = blocks * cut.parts;
        bool full = cut.groups >= (dim_t)GROUPS_PER_UNIT * facts->units;
        if (cut.parts == 1 || full || run == SHORTEST_RUN) return cut;
    }
}

// Reduces the length to as many parts as it gives. Where those are several, their totals go to
// workspace, which `results` then holds.
static dim_t reduce_pass(Call *call, const Program *program, const Reduction *reduction,
                         const Buffer *earlier, Reduced *results) {
    const DriverFacts *facts = driver_facts(call->device);
    Variant variant;
    variant_choose(&variant, facts, program, reduction);
    void *kernel = cached_kernel(call, emit_program, &variant, &variant, variant_bytes(&variant));
    Cut cut = cut_work(facts, reduction, variant.width);

    Arguments arguments;
    arguments_start(&arguments);
    size_t count = (size_t)(reduction->inner * cut.parts * reduction->outer);
    for (int r = 0; r < program->result_count; r++) {
        results[r] = reduction->results[r];
        if (cut.parts > 1) {
            size_t size = (size_t)type_size(program_result_type(program, r));
            results[r].values = buffer_workspace(call, count * size);
            if (results[r].positions)
                results[r].positions = buffer_workspace(call, count * sizeof(uint32_t));
        }
        if (call->error) return 0;
        arguments_add_buffer(&arguments, results[r].values);
    }
    arguments_add_buffer(&arguments, results[0].positions);
    arguments_add_buffer(&arguments, earlier);
    const dim_t extents[] = {reduction->inner, reduction->length, reduction->outer, cut.part,
                             cut.parts};
    for (int i = 0; i < COUNT_OF(extents); i++)
        arguments_add_index(&arguments, extents[i], variant.wide);
    arguments_add_index(&arguments, cut.across, false);
    arguments_add_index(&arguments, cut.along, false);
    arguments_add_program(call, &arguments, &variant, program);
    if (!call->error) driver_launch(call, kernel, cut.groups, &arguments);
    return cut.parts;
}

void backend_reduce(Call *call, const Program *program, const Reduction *reduction) {
    Reduced parts[MAX_SIBLINGS] = {0};
    Reduction rest = *reduction;
    rest.length = reduce_pass(call, program, reduction, NULL, parts);
    while (rest.length > 1 && !call->error) {
        int count = program->result_count;
        Program partial = {.dims = shape_column(rest.inner * rest.length * rest.outer),
                           .rank = 1,
                           .length = count,
                           .input_count = count,
                           .result_count = count};
        for (int r = 0; r < count; r++) {
            partial.code[r] = (Instruction){.op = OP_LOAD,
                                            .type = (uint8_t)program_result_type(program, r),
                                            .operands = {(uint16_t)r}};
            partial.inputs[r] = (Layout){parts[r].values, 0, shape_column(1)};
            partial.results[r] = (uint16_t)r;
        }
        rest.length = reduce_pass(call, &partial, &rest, parts[0].positions, parts);
    }
}

void launch_lines(Call *call, void *kernel, const Variant *variant, const Program *program) {
    const DriverFacts *facts = driver_facts(call->device);
    dim_t length = program->dims.n[0], lines = shape_elements(program->dims) / length;
    int along = cut_work(facts, &(Reduction){1, length, lines}, variant->width).along;
    Arguments arguments;
    arguments_start(&arguments);
    arguments_add_index(&arguments, lines, variant->wide);
    arguments_add_index(&arguments, along, false);
    arguments_add_program(call, &arguments, variant, program);
    if (!call->error)
        driver_launch(call, kernel, DIVIDE_UP(lines, facts->group_size / along), &arguments);
}
