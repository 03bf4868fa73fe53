// Reductions, in passes. A thread adds up only a short run and the rest is a tree, which keeps
// single precision accurate at any length.
#include "backend/gpu/cache.h"
#include "backend/gpu/emit.h"
#include "base/type.h"

enum { LONGEST_RUN = 32, SHORTEST_RUN = 4, GROUPS_PER_UNIT = 8, WARP = 32 };

// Variant.purpose
static uint8_t purpose_of(Reducer reducer, bool across) { return (uint8_t)(reducer << 1 | across); }

static void emit_reduce(Text *source, const void *context) {
    static const char *const names[] = {"SUM", "PRODUCT", "MIN", "MAX", "ARGMIN", "ARGMAX"};
    const Variant *variant = context;
    emit_program(source, variant);
    text_append(
        source,
        "#define REDUCER %s\n#define ACROSS %d\n#include \"backend/gpu/kernels/reduce.h\"\n",
        names[variant->purpose >> 1], variant->purpose & 1);
}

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

static void reduce(Call *call, const Program *program, const Reduction *reduction,
                   const Buffer *earlier) {
    dim_t inner = reduction->inner, outer = reduction->outer;
    Variant variant;
    variant_choose(&variant, program, true, inner > 1 ? inner : outer > 1 ? reduction->length : 0);
    variant.purpose = purpose_of(reduction->results[0].reducer, inner > 1);
    void *kernel = cached_kernel(call, emit_reduce, &variant, &variant, variant_bytes(&variant));
    Cut cut = cut_work(driver_facts(call->device), reduction, variant.width);

    af_dtype type = program_result_type(program, 0);
    size_t count = (size_t)(inner * cut.parts * outer);
    Buffer *values = reduction->results[0].values, *positions = reduction->results[0].positions;
    if (cut.parts > 1) {
        values = buffer_workspace(call, count * (size_t)type_size(type));
        if (positions) positions = buffer_workspace(call, count * sizeof(uint32_t));
    }
    if (call->error) return;

    Arguments arguments;
    arguments_start(&arguments);
    arguments_add_buffer(&arguments, values);
    arguments_add_buffer(&arguments, positions);
    arguments_add_buffer(&arguments, earlier);
    const dim_t extents[] = {inner, reduction->length, outer, cut.part, cut.parts};
    for (int i = 0; i < COUNT_OF(extents); i++)
        arguments_add_index(&arguments, extents[i], variant.wide);
    arguments_add_index(&arguments, cut.across, false);
    arguments_add_index(&arguments, cut.along, false);
    arguments_add_program(&arguments, &variant, program);
    driver_launch(call, kernel, cut.groups, &arguments);
    if (cut.parts == 1 || call->error) return;

    Program partial = {.dims = shape_column((dim_t)count),
                       .rank = 1,
                       .length = 1,
                       .input_count = 1,
                       .result_count = 1,
                       .code = {{OP_LOAD, (uint8_t)type}},
                       .inputs = {{values, 0, shape_column(1)}}};
    Reduction rest = *reduction;
    rest.length = cut.parts;
    reduce(call, &partial, &rest, positions);
}

void backend_reduce(Call *call, const Program *program, const Reduction *reduction) {
    reduce(call, program, reduction, NULL);
}
