// Compiled kernels, cached in memory and on disk.
#pragma once

#include "backend/gpu/driver.h"

// Writes a kernel's source. It follows the prelude, and may #include any embedded file.
typedef void Emitter(Text *source, const void *context);

// The kernel for call->device; null on failure. The emitter and the key must together determine the
// source, which is written only when they are new.
void *cached_kernel(Call *call, Emitter *emit, const void *context, const void *key,
                    size_t key_bytes);
