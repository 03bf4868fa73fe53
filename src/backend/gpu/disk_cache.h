// Compiled kernels on disk. Any failure here only means that a kernel is compiled again.
#pragma once

#include <limits.h>

#include "backend/gpu/driver.h"

uint64_t hash_bytes(uint64_t seed, const void *data, size_t bytes);

// The name of the entry for this compiler, device and source.
Phrase disk_cache_name(const char *identity, const char *source);

// Without data if the entry is missing or damaged.
Binary disk_cache_read(const char *name);
void disk_cache_write(const char *name, Binary binary);
