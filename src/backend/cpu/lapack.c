// Dense factorisations: LAPACK on the arrays' own memory.
#include "backend/host/lapack.h"

#include <cblas.h>

#include "backend/cpu/pool.h"
#include "base/lock.h"

// The multiply-adds, roughly, from which one matrix keeps OpenBLAS's own threads busy.
#define LARGE_WORK 4e6

// OpenBLAS wakes its threads for the smallest step of a factorisation, even from inside the pool.
// The only way to stop it is for the whole process, so that lasts just while small jobs run.
static void count_small_jobs(int change) {
    static Lock lock = LOCK_INITIALIZER;
    static int running, threads;
    lock_acquire(&lock);
    if (!running) threads = openblas_get_num_threads();
    running += change;
    if (threads > 1) openblas_set_num_threads(running ? 1 : threads);
    lock_release(&lock);
}

static bool is_small(const LapackJob *job) {
    double m = (double)job->a->dims.n[0], n = (double)job->a->dims.n[1];
    return m * n * MAXIMUM(MINIMUM(m, n), job->b ? (double)job->b->dims.n[1] : 0) < LARGE_WORK;
}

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
    bool small = is_small(job);
    Batch batch = {job, small ? MINIMUM(matrix_count(job->a), pool_threads()) : 1,
                   host_lapack_workspace(call, job)};
    const Buffer *workspaces =
        batch.sizes.bytes ? buffer_workspace(call, batch.parts * batch.sizes.bytes) : NULL;
    batch.results = call_scratch(call, batch.parts * sizeof(int));
    if (call->error) return 0;
    batch.workspaces = workspaces ? workspaces->memory : NULL;
    if (small) count_small_jobs(1);
    parallel_for(batch.parts, 1, run_parts, &batch);
    if (small) count_small_jobs(-1);
    for (dim_t part = 0; part < batch.parts; part++) {
        if (batch.results[part]) return batch.results[part];
    }
    return 0;
}
