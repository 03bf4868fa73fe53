// The random generators. Only the twister's state travels between the host and the device.
#include "backend/interface/random.h"

#include "backend/gpu/arguments.h"
#include "backend/gpu/cache.h"
#include "backend/gpu/kernels/philox.kernel.h"

const dim_t backend_random_lanes = GPU_LANES;

void backend_philox(Call *call, const UniformParameters *parameters, af_dtype drawn, Array *out) {
    dim_t blocks = DIVIDE_UP(parameters->length * type_size(drawn), GPU_LANES * DRAW_BYTES);
    backend_launch(call, &(Launch){.kernel = &kernel_philox,
                                   .type = drawn,
                                   .range = shape_of(GPU_LANES, blocks, 1, 1),
                                   .parameters = parameters,
                                   .parameter_bytes = sizeof *parameters,
                                   .buffer_count = 1,
                                   .buffers = {{out->layout.buffer}}});
}

void backend_philox_for_normal(Call *call, const UniformParameters *parameters, af_dtype drawn,
                               Array *out) {
    backend_philox(call, parameters, drawn, out);
}

static void emit_twister(Text *source, const void *context) {
    text_append(source, "#include \"backend/gpu/kernels/twister.h\"\n");
}

void backend_twist(Call *call, uint32_t state[TWISTER_WORDS], Array *words) {
    const size_t bytes = TWISTER_WORDS * sizeof *state;
    void *kernel = cached_kernel(call, emit_twister, NULL, "", 1);
    Buffer *buffer = kernel ? buffer_workspace(call, bytes) : NULL;
    if (!buffer) return;
    Arguments arguments;
    arguments_start(&arguments);
    arguments_add_buffer(&arguments, buffer);
    arguments_add_buffer(&arguments, words->layout.buffer);
    arguments_add_index(&arguments, array_elements(words), true);
    backend_write(call, buffer->memory, 0, state, bytes);
    if (!call->error) driver_launch(call, kernel, 1, &arguments);
    if (!call->error) backend_read(call, state, buffer->memory, 0, bytes);
}
