// The stand-in cuSOLVER's handle, and the job that each routine queues.
#pragma once

#include <cusolverDn.h>

#include "maths.h"

typedef struct Job {
    // Gives the info of one matrix of the batch.
    int (*routine)(const struct Job *job, int matrix);
    cudaDataType type;
    int m, n, lda;
    void *a, *vector;
    int *infos, count;
    void *device, *host; // the workspaces, which are spoilt
    size_t device_bytes, host_bytes;
    void *b, *c;
    int k, ldb, ldc;
    char options[2];
} Job;

static inline char triangle(cublasFillMode_t fill) {
    return fill == CUBLAS_FILL_MODE_UPPER ? 'U' : 'L';
}

static inline char vectors(cusolverEigMode_t mode) {
    return mode == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N';
}

// Checks the infos, and that the device's workspace has `least_bytes`.
cusolverStatus_t cusolver_queue(cusolverDnHandle_t handle, Job job, size_t least_bytes,
                                bool rest_is_valid);
