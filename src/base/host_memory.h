// Host memory that users free with af_free_host, on a ledger so that a bad free is caught.
#pragma once

#include "base/freeing.h"

// Both return null when memory runs out. `origin` is the function that asks, in a lasting string.
void *host_memory_allocate_for(size_t bytes, const char *origin);
char *host_memory_string(const char *text);
#define host_memory_allocate(bytes) host_memory_allocate_for(bytes, __func__)

Freer host_memory_freer;

// False, with nothing done, unless this library gave the pointer out.
static inline bool host_memory_free(void *pointer) {
    return host_memory_freer(pointer, FREE_HOST, NULL) == POINTER_FREED;
}
