// Whole pages from the system, any of which can be given back.
#pragma once

#include <stddef.h>

// Null if they are refused.
void *pages_map(size_t bytes);

void pages_free(void *start, size_t bytes);
