// Parallel loops in which each thread has working memory of its own.
#pragma once

#include "backend/common/runtime/call.h"

enum { SCRATCH_ALIGNMENT = 64 };

// `scratch` starts as zeros, and then holds whatever the thread's last item left.
typedef void ScratchTask(const void *context, dim_t item, void *scratch);

// Runs `task` on each item below `count`, of about `cost` simple operations each. A cost of 0 keeps
// them all on the calling thread, and leaves the pool free for the task.
void parallel_with_scratch(Call *call, dim_t count, dim_t cost, size_t bytes, ScratchTask *task,
                           const void *context);
