// Runs per-element kernels on all threads.
#include "backend/cpu/launch.h"

#include "backend/host/pool.h"

typedef struct {
    const Launch *launch;
    KernelLoop *loop;
    void *buffers[MAX_KERNEL_BUFFERS];
} Job;

static void run_range(void *context, dim_t begin, dim_t end) {
    const Job *job = context;
    Shape at = walk_locate(job->launch->range, begin);
    while (begin < end) {
        Rectangle rectangle = walk_next(job->launch->range, &at, end - begin);
        job->loop(job->launch->parameters, job->buffers, &rectangle, begin);
        begin += rectangle.width * rectangle.rows;
    }
}

void backend_launch(Call *call, const Launch *launch) {
    Job job = {launch, launch->kernel->variants[cpu_isa]->loops[launch->type], {NULL}};
    if (!REQUIRE(call, job.loop, AF_ERR_INTERNAL, "the %s kernel has no variant for %s",
                 launch->kernel->name, type_name(launch->type))) {
        return;
    }
    for (int i = 0; i < launch->buffer_count; i++) {
        const Buffer *buffer = launch->buffers[i].buffer;
        if (buffer) job.buffers[i] = (char *)buffer->memory + launch->buffers[i].offset;
    }
    dim_t unit = MAXIMUM(launch->grain, 1);
    parallel_for(shape_elements(launch->range), ROUND_UP(grain_for(launch->cost), unit), run_range,
                 &job);
}
