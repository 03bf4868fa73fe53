// Collecting a kernel's arguments.
#pragma once

#include <string.h>

#include "backend/gpu/driver.h"

static inline void arguments_start(Arguments *arguments) {
    arguments->count = 0;
    arguments->used = 0;
}

static inline void arguments_add(Arguments *arguments, const void *value, size_t bytes) {
    arguments->values[arguments->count] =
        memcpy(arguments->storage + arguments->used, value, bytes);
    arguments->sizes[arguments->count++] = bytes;
    arguments->used += ROUND_UP(bytes, ARGUMENT_PLACE);
}

// The buffer may be null.
static inline void arguments_add_buffer(Arguments *arguments, const Buffer *buffer) {
    void *block = buffer ? buffer->memory : NULL;
    arguments_add(arguments, &block, sizeof block);
}

// As 64 bits where `wide`, else as 32.
static inline void arguments_add_index(Arguments *arguments, dim_t value, bool wide) {
    if (wide) arguments_add(arguments, &value, sizeof value);
    else arguments_add(arguments, &(int32_t){(int32_t)value}, sizeof(int32_t));
}
