// The stand-in cuSOLVER's handle and options.
#include "cusolver/handle.h"

#include <stdlib.h>
#include <string.h>

struct cusolverDnContext {
    int device;
    cudaStream_t stream;
};

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
    STANDIN_ENTER();
    if (standin_current_device() < 0) return CUSOLVER_STATUS_NOT_INITIALIZED;
    *handle = malloc(sizeof **handle);
    **handle = (struct cusolverDnContext){standin_current_device(), NULL};
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
    STANDIN_ENTER();
    handle->stream = stream;
    return CUSOLVER_STATUS_SUCCESS;
}

#define CREATE(name, Options)                                                                      \
    cusolverStatus_t cusolverDnCreate##name(Options *options) {                                    \
        STANDIN_ENTER();                                                                           \
        static long defaults;                                                                      \
        *options = (Options)&defaults;                                                             \
        return CUSOLVER_STATUS_SUCCESS;                                                            \
    }

CREATE(Params, cusolverDnParams_t)
CREATE(GesvdjInfo, gesvdjInfo_t)
CREATE(SyevjInfo, syevjInfo_t)

static void perform(void *arguments) {
    const Job *job = arguments;
    if (job->device) memset(job->device, 0xFF, job->device_bytes);
    if (job->host) memset(job->host, 0xFF, job->host_bytes);
    for (int i = 0; i < job->count; i++) job->infos[i] = job->routine(job, i);
}

cusolverStatus_t cusolver_queue(cusolverDnHandle_t handle, Job job, size_t least_bytes,
                                bool rest_is_valid) {
    if (!rest_is_valid || job.count > MOST_IN_BATCH || !holds_ints(job.infos, job.count) ||
        job.device_bytes < least_bytes ||
        (least_bytes && !standin_is_device_memory(job.device, job.device_bytes))) {
        return CUSOLVER_STATUS_INVALID_VALUE;
    }
    bool queued = handle->device == standin_current_device() &&
                  standin_defer(handle->stream, perform, &job, sizeof job) == CUDA_SUCCESS;
    return queued ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_EXECUTION_FAILED;
}
