// The primitives that are a single launch: evaluating, and per-element kernels.
#include "backend/gpu/cache.h"
#include "backend/gpu/embedded.h"
#include "backend/gpu/emit.h"
#include "backend/gpu/parameters.h"
#include "backend/gpu/reduce.h"
#include "base/type.h"

// Enough groups for a thread to have one item, up to a number beyond which threads loop.
static dim_t groups_for(const Call *call, dim_t items) {
    enum { MOST_GROUPS = 1 << 20 };
    return MINIMUM(DIVIDE_UP(items, driver_facts(call->device)->group_size), MOST_GROUPS);
}

void backend_evaluate(Call *call, const Program *program) {
    Variant variant;
    variant_choose(&variant, driver_facts(call->device), program, NULL);
    void *kernel = cached_kernel(call, emit_program, &variant, &variant, variant_bytes(&variant));
    if (!kernel) return;
    if (program->folds_lines) {
        launch_lines(call, kernel, &variant, program);
        return;
    }
    Arguments arguments;
    arguments_start(&arguments);
    arguments_add_program(call, &arguments, &variant, program);
    if (call->error) return;
    dim_t items = DIVIDE_UP(shape_elements(program->dims), variant.width);
    // With 32-bit positions, one stride past the end must still fit.
    driver_launch(call, kernel, MINIMUM(groups_for(call, items), (1 << 22) / variant.width),
                  &arguments);
}

static void emit_launch(Text *source, const void *context) {
    const Launch *launch = context;
    text_append(source,
                "#include \"%s\"\n#define TYPE %s\n#include \"%s\"\n#include "
                "\"backend/gpu/kernels/launch.h\"\n",
                launch->kernel->path, type_name(launch->type), launch->kernel->path);
}

void backend_launch(Call *call, const Launch *launch) {
    const uintptr_t key[] = {(uintptr_t)launch->kernel, launch->type};
    void *kernel = cached_kernel(call, emit_launch, launch, key, sizeof key);
    if (!kernel) return;
    Arguments arguments;
    arguments_start(&arguments);
    for (int i = 0; i < launch->buffer_count; i++) {
        arguments_add_buffer(&arguments, launch->buffers[i].buffer);
        arguments_add_index(&arguments, (dim_t)launch->buffers[i].offset, true);
    }
    arguments_add(&arguments, launch->parameters, launch->parameter_bytes);
    arguments_add(&arguments, &launch->range, sizeof launch->range);
    driver_launch(call, kernel, groups_for(call, shape_elements(launch->range)), &arguments);
}
