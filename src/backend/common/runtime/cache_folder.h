// Where compiled kernels are kept.
#pragma once

#include <limits.h>
#include <stdbool.h>

// Empty where the user has no home folder and has named no other.
void cache_folder_get(char folder[PATH_MAX]);

// Without `overriding`, AF_JIT_KERNEL_CACHE_DIRECTORY takes precedence. The name must fit PATH_MAX.
void cache_folder_set(const char *folder, bool overriding);
