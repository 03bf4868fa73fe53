// Each device's cuSOLVER handle.
#include "backend/cuda/cusolver.h"

#include <stdio.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/cuda/device.h"
#include "base/lock.h"

#define ENTRY(function) VENDOR_FUNCTION(cusolver, function),

SolverFunctions cusolver;

// Some routines wait for the device, so each handle has a lock of its own.
static Lock loading = LOCK_INITIALIZER;
static Lock locks[MAX_DEVICES] = {[0 ... MAX_DEVICES - 1] = LOCK_INITIALIZER};
static Solver solvers[MAX_DEVICES];

// Makes the parts that are still missing.
static cusolverStatus_t complete(Solver *solver) {
#define MAKE(part, function)                                                                       \
    if (!solver->part) {                                                                           \
        __typeof__(solver->part) made;                                                             \
        cusolverStatus_t status = cusolver.function(&made);                                        \
        if (status) return status;                                                                 \
        solver->part = made;                                                                       \
    }
    MAKE(handle, cusolverDnCreate)
    MAKE(options, cusolverDnCreateParams)
    MAKE(svd_options, cusolverDnCreateGesvdjInfo)
    MAKE(eigh_options, cusolverDnCreateSyevjInfo)
    return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t run_locked(int index, SolverStep *step, const LapackJob *job, Work *work,
                                   bool *has_started) {
    Solver *solver = &solvers[index];
    lock_acquire(&locks[index]);
    cusolverStatus_t status = complete(solver);
    *has_started = !status;
    if (!status)
        status = cusolver.cusolverDnSetStream(solver->handle, cuda_device_at(index)->stream);
    if (!status) status = step(solver, job, work);
    lock_release(&locks[index]);
    return status;
}

static void fail(Call *call, const char *name, const LapackJob *job, cusolverStatus_t status) {
#define NAMED(name) [CUSOLVER_STATUS_##name] = "CUSOLVER_STATUS_" #name
    static const char *const statuses[] = {NAMED(NOT_INITIALIZED), NAMED(ALLOC_FAILED),
                                           NAMED(INVALID_VALUE),   NAMED(ARCH_MISMATCH),
                                           NAMED(MAPPING_ERROR),   NAMED(EXECUTION_FAILED),
                                           NAMED(INTERNAL_ERROR),  NAMED(MATRIX_TYPE_NOT_SUPPORTED),
                                           NAMED(NOT_SUPPORTED)};
    char action[2 * sizeof(Phrase)], cause[64];
    snprintf(action, sizeof action, "cuSOLVER's %s of a matrix of %s", name,
             shape_phrase(job->a->dims).text);
    snprintf(cause, sizeof cause, "%s (%d)",
             (unsigned)status < COUNT_OF(statuses) ? statuses[status] : "an error", (int)status);
    vendor_fail(call, status == CUSOLVER_STATUS_ALLOC_FAILED, action, cause);
}

void cusolver_run(Call *call, SolverStep *step, const char *name, const LapackJob *job,
                  Work *work) {
    if (call->error) return;
    lock_acquire(&loading);
    VENDOR_LOAD(call, "cusolver", CUSOLVER_VER_MAJOR, SOLVER_FUNCTIONS(ENTRY));
    lock_release(&loading);
    CudaDevice *device = call->error ? NULL : cuda_device(call, call->device);
    if (!device) return;
    if (!work->is_asking) profile_work_begins(call);
    bool has_started;
    cusolverStatus_t status = run_locked(call->device, step, job, work, &has_started);
    // On a full device, making the handle fails with any of several statuses.
    if ((status == CUSOLVER_STATUS_ALLOC_FAILED || !has_started) && cuda_relieve(call))
        status = run_locked(call->device, step, job, work, &has_started);
    // That is how it refuses a size that it cannot count.
    bool is_refused = has_started && work->is_asking && status == CUSOLVER_STATUS_INVALID_VALUE;
    CHECK(call, !is_refused && work->length >= 0, AF_ERR_SIZE,
          "a matrix of %s is too large for cuSOLVER's %s", shape_phrase(job->a->dims).text, name);
    if (status && !call->error) fail(call, name, job, status);
    if (call->error) return;
    if (!work->is_asking) cuda_queued(call, device);
    else if (work->length) work->device_bytes = (size_t)work->length * type_size(job->a->type);
}
