// The Mersenne twister. Only its state travels between the host and the device.
#include "backend/common/twister.h"

#include "backend/gpu/arguments.h"
#include "backend/gpu/cache.h"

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
