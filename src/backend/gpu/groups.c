// Launching the cooperative kernels.
#include "backend/gpu/groups.h"

#include "backend/common/expression/expression.h"
#include "backend/gpu/arguments.h"
#include "backend/gpu/cache.h"

dim_t part_length(dim_t length, dim_t lines, dim_t tile) {
    enum { GROUPS = 1024 }; // what the largest cards hold at once
    return ROUND_UP(DIVIDE_UP(length, MAXIMUM(GROUPS / lines, 1)), tile);
}

static void emit_groups(Text *source, const void *context) {
    const GroupKernel *kernel = context;
    text_append(source,
                "#define VARIANT %d\n#include \"backend/gpu/kernels/%s\"\n#define TYPE %s\n"
                "#include \"backend/gpu/kernels/%s\"\n",
                kernel->variant, kernel->file, type_name(kernel->type), kernel->file);
}

void launch_groups(Call *call, GroupKernel kernel, dim_t groups, const void *parameters,
                   size_t parameter_bytes, const Operand *operands, int count) {
    const uintptr_t key[] = {(uintptr_t)kernel.file, kernel.type, (uintptr_t)kernel.variant};
    void *compiled = cached_kernel(call, emit_groups, &kernel, key, sizeof key);
    if (!compiled) return;
    Arguments arguments;
    arguments_start(&arguments);
    for (int i = 0; i < count; i++) {
        arguments_add_buffer(&arguments, operands[i].buffer);
        arguments_add_index(&arguments, (dim_t)operands[i].offset, true);
    }
    arguments_add(&arguments, parameters, parameter_bytes);
    driver_launch(call, compiled, groups, &arguments);
}

Array *cleared(Call *call, af_dtype type, Shape dims) {
    Array *array = array_allocate(call, type, dims);
    evaluate_into(call, array->layout, dims, expression_constant(call, type, dims, (Scalar){0}));
    return array;
}
