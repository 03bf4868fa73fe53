// Parallel loops with working memory, which comes from the memory manager.
#include "backend/cpu/scratch.h"

#include <stdint.h>

#include "backend/common/memory/memory.h"

void *aligned_workspace(Call *call, size_t bytes) {
    const Buffer *buffer = buffer_workspace(call, bytes + SCRATCH_ALIGNMENT);
    return buffer ? (char *)buffer->memory + -(uintptr_t)buffer->memory % SCRATCH_ALIGNMENT : NULL;
}

void parallel_with_scratch(Call *call, dim_t count, dim_t cost, size_t bytes, ItemTask *task,
                           const void *context) {
    if (call->error) return;
    int mark = call_mark(call);
    bytes = ROUND_UP(bytes, SCRATCH_ALIGNMENT);
    char *memory = aligned_workspace(call, (size_t)pool_shares(count, cost) * bytes);
    if (memory) parallel_items((Items){count, cost, task, context, memory, bytes, .clears = true});
    call_unwind(call, mark);
}
