// Dense factorisations: LAPACK on a copy in host memory. Triangular solves stay on the device.
#include "backend/opencl/opencl.h"

#include <clblast_c.h>

#include "backend/common/diagnostics/profile.h"
#include "backend/host/lapack.h"

static CLBlastStatusCode solve_one(const LapackJob *job, dim_t matrix, cl_command_queue queue) {
    size_t n = (size_t)job->b->dims.n[0], size = (size_t)type_size(job->a->type);
#define MATRIX(m) (m)->layout.buffer->memory, matrix_offset(m, matrix) / size, n
#define TRSM(routine, one)                                                                         \
    routine(CLBlastLayoutColMajor, CLBlastSideLeft,                                                \
            job->upper ? CLBlastTriangleUpper : CLBlastTriangleLower, CLBlastTransposeNo,          \
            job->unit ? CLBlastDiagonalUnit : CLBlastDiagonalNonUnit, n,                           \
            (size_t)job->b->dims.n[1], one, MATRIX(job->a), MATRIX(job->b), &queue, NULL)
    switch (job->a->type) {
    case f32: return TRSM(CLBlastStrsm, 1);
    case f64: return TRSM(CLBlastDtrsm, 1);
    case c32: return TRSM(CLBlastCtrsm, ((cl_float2){{1, 0}}));
    default: return TRSM(CLBlastZtrsm, ((cl_double2){{1, 0}}));
    }
}

static CLBlastStatusCode solve_locked(const LapackJob *job, dim_t matrix, OpenclDevice *device) {
    lock_acquire(&device->launching);
    CLBlastStatusCode status = solve_one(job, matrix, device->queue);
    lock_release(&device->launching);
    return status;
}

// CLBlast's trsm makes its own temporaries as it goes, so it can run out with `b` half changed.
static void solve_triangular(Call *call, const LapackJob *job) {
    OpenclDevice *device = opencl_device(call, call->device);
    size_t bytes = array_bytes(job->b) / (size_t)matrix_count(job->b);
    const Buffer *saved = buffer_workspace(call, bytes);
    void *b = job->b->layout.buffer->memory;
    profile_work_begins(call);
    for (dim_t i = 0; i < matrix_count(job->a) && !call->error; i++) {
        backend_copy(call, saved->memory, 0, b, matrix_offset(job->b, i), bytes);
        CLBlastStatusCode status = solve_locked(job, i, device);
        if (status == CLBlastTempBufferAllocFailure && memory_relieve(call->device)) {
            backend_copy(call, b, matrix_offset(job->b, i), saved->memory, 0, bytes);
            status = solve_locked(job, i, device);
        }
        opencl_check(call, status, "CLBlast's trsm");
    }
    if (device) opencl_queued(call, device);
}

bool backend_has_lapack(void) { return host_has_lapack; }

int backend_lapack(Call *call, const LapackJob *job) {
    if (job->routine != ROUTINE_TRIANGULAR) return staged_lapack(call, job);
    solve_triangular(call, job);
    return 0;
}
