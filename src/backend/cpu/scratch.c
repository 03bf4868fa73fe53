// Parallel loops with working memory, which comes from the memory manager.
#include "backend/cpu/scratch.h"

#include <stdint.h>
#include <string.h>

#include "backend/common/memory/memory.h"
#include "backend/cpu/pool.h"

enum { PIECES_PER_THREAD = 32 };

typedef struct {
    ScratchTask *task;
    const void *context;
    char *memory;
    size_t bytes;
    dim_t count, piece;
    atomic_llong next;
} Job;

// The pool hands out shares of the memory, and whoever has one takes items until none are left.
static void work(void *context, dim_t share, dim_t end) {
    Job *job = context;
    char *scratch = job->memory + (size_t)share * job->bytes;
    if (atomic_load(&job->next) < job->count) memset(scratch, 0, job->bytes);
    for (dim_t first; (first = atomic_fetch_add(&job->next, job->piece)) < job->count;) {
        for (dim_t item = first; item < MINIMUM(first + job->piece, job->count); item++) {
            job->task(job->context, item, scratch);
        }
    }
}

void parallel_with_scratch(Call *call, dim_t count, dim_t cost, size_t bytes, ScratchTask *task,
                           const void *context) {
    if (call->error) return;
    int mark = call_mark(call);
    dim_t grain = cost ? grain_for(cost) : count;
    dim_t shares = MINIMUM(DIVIDE_UP(count, grain), pool_threads());
    Job job = {task, context, .bytes = ROUND_UP(bytes, SCRATCH_ALIGNMENT), .count = count,
               .piece = MAXIMUM(grain, count / (shares * PIECES_PER_THREAD))};
    const Buffer *buffer = buffer_workspace(call, (size_t)shares * job.bytes + SCRATCH_ALIGNMENT);
    if (buffer) {
        job.memory = (char *)buffer->memory + -(uintptr_t)buffer->memory % SCRATCH_ALIGNMENT;
        parallel_for(shares, 1, work, &job);
    }
    call_unwind(call, mark);
}
