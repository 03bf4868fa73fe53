// Dense factorisations: LAPACK on the arrays' own memory.
#include "backend/host/lapack.h"

#include "backend/cpu/pool.h"

// Larger matrices keep OpenBLAS's own threads busy, so they are done in turn from outside the pool.
enum { SMALL_MATRIX = 96 * 96 };

// A batch, cut into parts that each have a workspace.
typedef struct {
    const LapackJob *job;
    dim_t parts;
    HostWorkspace sizes;
    char *workspaces;
    int *results;
} Batch;

static void run_parts(void *context, dim_t begin, dim_t end) {
    const Batch *batch = context;
    const LapackJob *job = batch->job;
    dim_t count = matrix_count(job->a), share = DIVIDE_UP(count, batch->parts);
    for (dim_t part = begin; part < end; part++) {
        void *workspace = batch->workspaces ? batch->workspaces + part * batch->sizes.bytes : NULL;
        int first = 0;
        for (dim_t i = part * share; i < MINIMUM((part + 1) * share, count); i++) {
            HostMatrices matrices = {matrix_address(job->a, i), matrix_address(job->vector, i),
                                     matrix_address(job->b, i), matrix_address(job->c, i)};
            int result = host_lapack(job, matrices, batch->sizes, workspace);
            if (!first) first = result;
        }
        batch->results[part] = first;
    }
}

int backend_lapack(Call *call, const LapackJob *job) {
    bool small = job->a->dims.n[0] * job->a->dims.n[1] <= SMALL_MATRIX;
    Batch batch = {job, small ? MINIMUM(matrix_count(job->a), pool_threads()) : 1,
                   host_lapack_workspace(call, job)};
    const Buffer *workspaces =
        batch.sizes.bytes ? buffer_workspace(call, batch.parts * batch.sizes.bytes) : NULL;
    batch.results = call_scratch(call, batch.parts * sizeof(int));
    if (call->error) return 0;
    batch.workspaces = workspaces ? workspaces->memory : NULL;
    if (batch.parts > 1) parallel_for(batch.parts, 1, run_parts, &batch);
    else run_parts(&batch, 0, 1);
    for (dim_t part = 0; part < batch.parts; part++) {
        if (batch.results[part]) return batch.results[part];
    }
    return 0;
}
