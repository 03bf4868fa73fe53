// Each device's cuSOLVER handle, and the running of one routine on it.
#pragma once

#include <cusolverDn.h>

#include "backend/cuda/vendor.h"
#include "backend/interface/lapack.h"

// The routines with an X have 64-bit sizes, without which a workspace overflows from sides of
// 19,000.
// clang-format off
#define WITH_SIZE(X, name) X(cusolverDn##name) X(cusolverDn##name##_bufferSize)
#define TYPED(X, real, complex)                                                                    \
    WITH_SIZE(X, S##real) WITH_SIZE(X, D##real) WITH_SIZE(X, C##complex) WITH_SIZE(X, Z##complex)
#define SOLVER_FUNCTIONS(X)                                                                        \
    X(cusolverDnCreate) X(cusolverDnSetStream) X(cusolverDnCreateParams)                           \
    X(cusolverDnCreateGesvdjInfo) X(cusolverDnCreateSyevjInfo)                                     \
    WITH_SIZE(X, Xgetrf) WITH_SIZE(X, Xpotrf) WITH_SIZE(X, Xgeqrf) WITH_SIZE(X, Xgesvd)            \
    WITH_SIZE(X, Xsyevd) TYPED(X, orgqr, ungqr) TYPED(X, ormqr, unmqr)                             \
    TYPED(X, gesvdjBatched, gesvdjBatched) TYPED(X, syevjBatched, heevjBatched)                    \
    X(cusolverDnSpotrfBatched) X(cusolverDnDpotrfBatched)                                          \
    X(cusolverDnCpotrfBatched) X(cusolverDnZpotrfBatched)
// clang-format on

#define SOLVER_MEMBER(function) VENDOR_POINTER(function);
typedef struct {
    SOLVER_FUNCTIONS(SOLVER_MEMBER)
} SolverFunctions;

extern SolverFunctions cusolver;

typedef struct {
    cusolverDnHandle_t handle;
    cusolverDnParams_t options;
    gesvdjInfo_t svd_options;
    syevjInfo_t eigh_options;
} Solver;

// The addresses that one call works on. While `is_asking`, it only sets the sizes.
typedef struct {
    bool is_asking;
    void *a, *vector, *b, *c;
    int *infos, count;
    void *device, *host;
    size_t device_bytes, host_bytes;
    int length; // of `device` in elements, for the routines with 32-bit sizes
} Work;

typedef cusolverStatus_t SolverStep(const Solver *solver, const LapackJob *job, Work *work);

// Runs a step with call->device's handle, once more if it ran out of memory, and checks the result.
// `name` is the routine's.
void cusolver_run(Call *call, SolverStep *step, const char *name, const LapackJob *job, Work *work);

// For steps.

#define BY_TYPE(real, complex, ...)                                                                \
    (job->a->type == f32   ? cusolver.cusolverDnS##real(solver->handle, __VA_ARGS__)               \
     : job->a->type == f64 ? cusolver.cusolverDnD##real(solver->handle, __VA_ARGS__)               \
     : job->a->type == c32 ? cusolver.cusolverDnC##complex(solver->handle, __VA_ARGS__)            \
                           : cusolver.cusolverDnZ##complex(solver->handle, __VA_ARGS__))

static inline cublasFillMode_t fill_mode(const LapackJob *job) {
    return job->upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

static inline cusolverEigMode_t vector_mode(const LapackJob *job) {
    return job->vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
}
