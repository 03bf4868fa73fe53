// Running per-element kernels on arrays.
#include "ops/core/launch.h"

#include "backend/interface/overrides.h"

void launch_kernel(Call *call, Launch launch, const void *parameters, size_t parameter_bytes,
                   Array *const *arrays, int count) {
    launch.parameters = parameters;
    launch.parameter_bytes = parameter_bytes;
    launch.buffer_count = count;
    for (int i = 0; i < count; i++) {
        const Array *array = arrays[i] ? evaluate(call, arrays[i]) : array_failed();
        launch.buffers[i].buffer = array->layout.buffer;
        launch.buffers[i].offset = (size_t)array->layout.offset * (size_t)type_size(array->type);
    }
    if (call->error || !shape_elements(launch.range)) return;
    if (!OVERRIDDEN(call, launch, &launch)) backend_launch(call, &launch);
}
