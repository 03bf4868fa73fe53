// Host memory that users free with af_free_host, on a ledger so that a bad free is caught.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Both return null when memory runs out.
void *host_memory_allocate(size_t bytes);
char *host_memory_string(const char *text);

// False, with nothing done, unless this library gave the pointer out.
bool host_memory_free(void *pointer);
