// Parallel loops in which each thread has working memory of its own.
#pragma once

#include "backend/host/pool.h"

enum { SCRATCH_ALIGNMENT = 64 };

// Memory from the memory manager until the call ends; null on failure.
void *aligned_workspace(Call *call, size_t bytes);

// parallel_items with scratch memory that starts as zeros, and then holds whatever the thread's
// last item left.
void parallel_with_scratch(Call *call, dim_t count, dim_t cost, size_t bytes, ItemTask *task,
                           const void *context);
