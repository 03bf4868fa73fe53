// The stand-in cuSOLVER, on the host's LAPACK. Like NVIDIA's, it takes no wide matrix for an SVD,
// wants every pointer on the device, and uses the workspace that it asks for.
#include <cusolverDn.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

#include "standin.h"

struct cusolverDnContext {
    int device;
    cudaStream_t stream;
};

typedef struct Job {
    int (*routine)(const struct Job *job);
    size_t size; // of an element
    int m, n, k;
    void *a;
    int lda;
    void *vector, *b, *c;
    int ldb, ldc;
    char options[2];
    void *work;
    int work_length;
    int *info;
} Job;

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

static int work_length(int m, int n) { return 32 * (m + n); }

static int least(int m, int n) { return m < n ? m : n; }

static char triangle(cublasFillMode_t fill) { return fill == CUBLAS_FILL_MODE_UPPER ? 'U' : 'L'; }

static cusolverStatus_t answer(int *length, int m, int n) {
    *length = work_length(m, n);
    return CUSOLVER_STATUS_SUCCESS;
}

static bool holds(const void *address, int leading, int rows, int columns, size_t size) {
    return rows > 0 && columns > 0 && leading >= rows &&
           standin_is_device_memory(address, size * leading * columns);
}

static void perform(void *arguments) {
    const Job *job = arguments;
    memset(job->work, 0xFF, job->size * job->work_length);
    *job->info = job->routine(job);
}

static cusolverStatus_t queue(cusolverDnHandle_t handle, Job job, bool rest_is_valid) {
    if (!rest_is_valid || !holds(job.a, job.lda, job.m, job.n, job.size) ||
        job.work_length < work_length(job.m, job.n) ||
        !standin_is_device_memory(job.work, job.size * job.work_length) ||
        !standin_is_device_memory(job.info, sizeof(int))) {
        return CUSOLVER_STATUS_INVALID_VALUE;
    }
    LAPACKE_set_nancheck(0);
    bool queued = handle->device == standin_current_device() &&
                  standin_defer(handle->stream, perform, &job, sizeof job) == CUDA_SUCCESS;
    return queued ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_EXECUTION_FAILED;
}

#define JOIN(a, b, c) a##b##c
#define PASTE(a, b, c) JOIN(a, b, c)
#define SOLVER(name) PASTE(cusolverDn, PREFIX, name)
#define SOLVER_SIZE(name) PASTE(SOLVER(name), _bufferSize, )
#define HOST(name) PASTE(LAPACKE_, HOST_PREFIX, name)
#define LOCAL(name) PASTE(name, _, PREFIX)

// NOLINTBEGIN(bugprone-suspicious-include)
#define FORM_Q orgqr
#define APPLY_Q ormqr
#define EIGH syevd
#define ADJOINT CUBLAS_OP_T

#define PREFIX S
#define HOST_PREFIX s
#define T float
#define PART float
#include "cusolver/routines.inc"

#define PREFIX D
#define HOST_PREFIX d
#define T double
#define PART double
#include "cusolver/routines.inc"

#undef FORM_Q
#undef APPLY_Q
#undef EIGH
#undef ADJOINT
#define FORM_Q ungqr
#define APPLY_Q unmqr
#define EIGH heevd
#define ADJOINT CUBLAS_OP_C

#define PREFIX C
#define HOST_PREFIX c
#define T cuComplex
#define PART float
#include "cusolver/routines.inc"

#define PREFIX Z
#define HOST_PREFIX z
#define T cuDoubleComplex
#define PART double
#include "cusolver/routines.inc"
// NOLINTEND(bugprone-suspicious-include)
