// Dense factorisations with cuSOLVER, and triangular solves with cuBLAS.
#include "backend/interface/lapack.h"

#include <cusolverDn.h>
#include <stdio.h>

#include "backend/cuda/cublas.h"
#include "backend/cuda/vendor.h"
#include "base/lock.h"

// clang-format off
#define WITH_SIZE(X, name) X(cusolverDn##name) X(cusolverDn##name##_bufferSize)
#define ROUTINE(X, real, complex)                                                                  \
    WITH_SIZE(X, S##real) WITH_SIZE(X, D##real) WITH_SIZE(X, C##complex) WITH_SIZE(X, Z##complex)
#define SOLVER_FUNCTIONS(X)                                                                        \
    X(cusolverDnCreate) X(cusolverDnSetStream)                                                     \
    ROUTINE(X, getrf, getrf) ROUTINE(X, potrf, potrf) ROUTINE(X, geqrf, geqrf)                     \
    ROUTINE(X, orgqr, ungqr) ROUTINE(X, ormqr, unmqr) ROUTINE(X, gesvd, gesvd)                     \
    ROUTINE(X, syevd, heevd)
#define BLAS_FUNCTIONS(X) X(cublasStrsm) X(cublasDtrsm) X(cublasCtrsm) X(cublasZtrsm)
// clang-format on

#define MEMBER(function) VENDOR_POINTER(function);
#define SOLVER_ENTRY(function) VENDOR_FUNCTION(solver, function),
#define BLAS_ENTRY(function) VENDOR_FUNCTION(cublas, function),

static struct { SOLVER_FUNCTIONS(MEMBER) } solver;
static struct { BLAS_FUNCTIONS(MEMBER) } cublas;

// Some routines wait for the device, so each handle has a lock of its own.
static Lock loading = LOCK_INITIALIZER;
static Lock locks[MAX_DEVICES] = {[0 ... MAX_DEVICES - 1] = LOCK_INITIALIZER};
static _Atomic(cusolverDnHandle_t) handles[MAX_DEVICES];

bool backend_has_lapack(void) { return true; }

static cublasFillMode_t fill_mode(const LapackJob *job) {
    return job->upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

static void solve_triangular(Call *call, const LapackJob *job) {
    cublasHandle_t handle = cublas_enter(call);
    if (!handle) return;
    VENDOR_LOAD(call, "cublas", CUBLAS_VER_MAJOR, BLAS_FUNCTIONS(BLAS_ENTRY));
    int n = (int)job->b->dims.n[0];
    _Alignas(16) Scalar one = scalar_from_double(job->a->type, 1);
    for (dim_t i = 0; i < matrix_count(job->a) && !call->error; i++) {
#define TRSM(function)                                                                             \
    CUBLAS(call, cublas, function, handle, CUBLAS_SIDE_LEFT, fill_mode(job), CUBLAS_OP_N,          \
           job->unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, n, (int)job->b->dims.n[1],         \
           (void *)&one, matrix_address(job->a, i), n, matrix_address(job->b, i), n)
        switch (job->a->type) {
        case f32: TRSM(cublasStrsm); break;
        case f64: TRSM(cublasDtrsm); break;
        case c32: TRSM(cublasCtrsm); break;
        default: TRSM(cublasZtrsm);
        }
    }
    cublas_leave(call);
}

// Device memory, besides the operands. While `elements` is null, a routine only sets `length`.
typedef struct {
    void *elements, *reals;
    int *info;
    int length;
} Work;

#define BY_TYPE(real, complex, ...)                                                                \
    (type == f32   ? solver.cusolverDnS##real(handle, __VA_ARGS__)                                 \
     : type == f64 ? solver.cusolverDnD##real(handle, __VA_ARGS__)                                 \
     : type == c32 ? solver.cusolverDnC##complex(handle, __VA_ARGS__)                              \
                   : solver.cusolverDnZ##complex(handle, __VA_ARGS__))
#define ASK(real, complex, ...)                                                                    \
    BY_TYPE(real##_bufferSize, complex##_bufferSize, __VA_ARGS__, &work->length)
#define ASK_OR_RUN(real, complex, ...)                                                             \
    (work->elements                                                                                \
         ? BY_TYPE(real, complex, __VA_ARGS__, work->elements, work->length, work->info)           \
         : ASK(real, complex, __VA_ARGS__))

static cusolverStatus_t run(cusolverDnHandle_t handle, const LapackJob *job, dim_t matrix,
                            Work *work) {
    af_dtype type = job->a->type;
    int m = (int)job->a->dims.n[0], n = (int)job->a->dims.n[1];
    void *a = matrix_address(job->a, matrix), *vector = matrix_address(job->vector, matrix);
    void *b = matrix_address(job->b, matrix), *c = matrix_address(job->c, matrix);
    switch (job->routine) {
    case ROUTINE_LU:
        if (!work->elements) return ASK(getrf, getrf, m, n, a, m);
        return BY_TYPE(getrf, getrf, m, n, a, m, work->elements, vector, work->info);
    case ROUTINE_CHOLESKY: return ASK_OR_RUN(potrf, potrf, fill_mode(job), n, a, n);
    case ROUTINE_QR:
        if (!work->elements) return ASK(geqrf, geqrf, m, n, a, m);
        return BY_TYPE(geqrf, geqrf, m, n, a, m, vector, work->elements, work->length, work->info);
    case ROUTINE_FORM_Q:
        return ASK_OR_RUN(orgqr, ungqr, m, n, (int)job->vector->dims.n[0], a, m, vector);
    case ROUTINE_APPLY_Q: {
        cublasOperation_t adjoint = type_is(type, KIND_COMPLEX) ? CUBLAS_OP_C : CUBLAS_OP_T;
        return ASK_OR_RUN(ormqr, unmqr, CUBLAS_SIDE_LEFT, job->adjoint ? adjoint : CUBLAS_OP_N, m,
                          (int)job->b->dims.n[1], n, a, m, vector, b, m);
    }
    case ROUTINE_SVD: {
        if (!work->elements) return ASK(gesvd, gesvd, m, n);
        signed char kind = !job->vectors ? 'N' : job->b->dims.n[1] == m ? 'A' : 'S';
        return BY_TYPE(gesvd, gesvd, kind, kind, m, n, a, m, vector, b, m, c, n, work->elements,
                       work->length, work->reals, work->info);
    }
    default:
        return ASK_OR_RUN(syevd, heevd,
                          job->vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR,
                          fill_mode(job), n, a, n, vector);
    }
}

// `run` with the device's handle, which it makes if need be.
static cusolverStatus_t run_locked(int index, const CudaDevice *device, const LapackJob *job,
                                   dim_t matrix, Work *work) {
    lock_acquire(&locks[index]);
    cusolverDnHandle_t handle = handles[index];
    cusolverStatus_t status = handle ? CUSOLVER_STATUS_SUCCESS : solver.cusolverDnCreate(&handle);
    if (!status) {
        handles[index] = handle;
        status = solver.cusolverDnSetStream(handle, device->stream);
    }
    if (!status) status = run(handle, job, matrix, work);
    lock_release(&locks[index]);
    return status;
}

static void fail(Call *call, const LapackJob *job, cusolverStatus_t status) {
    static const char *const names[] = {
        [ROUTINE_LU] = "getrf",     [ROUTINE_CHOLESKY] = "potrf", [ROUTINE_QR] = "geqrf",
        [ROUTINE_FORM_Q] = "orgqr", [ROUTINE_APPLY_Q] = "ormqr",  [ROUTINE_SVD] = "gesvd",
        [ROUTINE_EIGH] = "syevd"};
#define NAMED(name) [CUSOLVER_STATUS_##name] = "CUSOLVER_STATUS_" #name
    static const char *const statuses[] = {NAMED(NOT_INITIALIZED), NAMED(ALLOC_FAILED),
                                           NAMED(INVALID_VALUE),   NAMED(ARCH_MISMATCH),
                                           NAMED(MAPPING_ERROR),   NAMED(EXECUTION_FAILED),
                                           NAMED(INTERNAL_ERROR),  NAMED(MATRIX_TYPE_NOT_SUPPORTED),
                                           NAMED(NOT_SUPPORTED)};
    char action[2 * sizeof(Phrase)], cause[64];
    snprintf(action, sizeof action, "cuSOLVER's %s of a matrix of %s", names[job->routine],
             shape_phrase(job->a->dims).text);
    snprintf(cause, sizeof cause, "%s (%d)",
             (unsigned)status < COUNT_OF(statuses) ? statuses[status] : "an error", (int)status);
    vendor_fail(call, status == CUSOLVER_STATUS_ALLOC_FAILED, action, cause);
}

static void run_checked(Call *call, const LapackJob *job, dim_t matrix, Work *work) {
    CudaDevice *device = call->error ? NULL : cuda_device(call, call->device);
    if (!device) return;
    cusolverStatus_t status = run_locked(call->device, device, job, matrix, work);
    // On a full device, making the handle fails with any of several statuses.
    bool may_lack_memory =
        status == CUSOLVER_STATUS_ALLOC_FAILED || (status && !handles[call->device]);
    if (may_lack_memory && cuda_relieve(call))
        status = run_locked(call->device, device, job, matrix, work);
    if (status) fail(call, job, status);
    CHECK(call, work->length >= 0, AF_ERR_SIZE, "a matrix of %s is too large for cuSOLVER",
          shape_phrase(job->a->dims).text);
    if (!call->error) cuda_queued(call, device);
}

int backend_lapack(Call *call, const LapackJob *job) {
    if (job->routine == ROUTINE_TRIANGULAR) {
        solve_triangular(call, job);
        return 0;
    }
    lock_acquire(&loading);
    VENDOR_LOAD(call, "cusolver", CUSOLVER_VER_MAJOR, SOLVER_FUNCTIONS(SOLVER_ENTRY));
    lock_release(&loading);
    Work work = {0};
    run_checked(call, job, 0, &work);
    if (call->error) return 0;

    dim_t count = matrix_count(job->a);
    size_t size = (size_t)type_size(job->a->type), info_bytes = (size_t)count * sizeof(int);
    const Buffer *elements = buffer_workspace(call, ((size_t)work.length + 1) * size);
    const Buffer *infos = buffer_workspace(call, info_bytes);
    const Buffer *reals =
        job->routine == ROUTINE_SVD ? buffer_workspace(call, 5 * job->a->dims.n[1] * size) : NULL;
    for (dim_t i = 0; i < count && !call->error; i++) {
        work = (Work){elements->memory, reals ? reals->memory : NULL, (int *)infos->memory + i,
                      work.length};
        run_checked(call, job, i, &work);
    }

    // The other routines have nothing to report, so the host need not wait for them.
    if (job->routine != ROUTINE_CHOLESKY && job->routine != ROUTINE_SVD &&
        job->routine != ROUTINE_EIGH)
        return 0;
    int *host = call_scratch(call, info_bytes);
    if (host) backend_read(call, host, infos->memory, 0, info_bytes);
    for (dim_t i = 0; i < count && !call->error; i++) {
        if (host[i]) return host[i];
    }
    return 0;
}
