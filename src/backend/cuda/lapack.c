// Dense factorisations with cuSOLVER, and triangular solves with cuBLAS: a matrix at a time, unless
// batched.h does better. cuSOLVER has no geev before CUDA 12.6, so the host does that.
#include <limits.h>

#include "backend/cuda/batched.h"
#include "backend/cuda/kernels/lu_guard.kernel.h"
#include "backend/host/lapack.h"
#include "backend/kernels/linalg/small_lu.kernel.h"

#define FUNCTIONS(X) X(cublasStrsm) X(cublasDtrsm) X(cublasCtrsm) X(cublasZtrsm)
#define MEMBER(function) VENDOR_POINTER(function);
#define ENTRY(function) VENDOR_FUNCTION(cublas, function),

static struct { FUNCTIONS(MEMBER) } cublas;

bool backend_has_lapack(void) { return true; }

static void solve_triangular(Call *call, const LapackJob *job) {
    cublasHandle_t handle = cublas_enter(call);
    if (!handle) return;
    VENDOR_LOAD(call, "cublas", CUBLAS_VER_MAJOR, FUNCTIONS(ENTRY));
    int n = (int)job->b->dims.n[0];
    _Alignas(16) Scalar one = scalar_from_double(job->a->type, 1);
    for (dim_t i = 0; i < matrix_count(job->a) && !call->error; i++) {
        CUBLAS_TYPED(call, cublas, job->a->type, trsm, handle, CUBLAS_SIDE_LEFT, fill_mode(job),
                     CUBLAS_OP_N, job->unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, n,
                     (int)job->b->dims.n[1], (void *)&one, matrix_address(job->a, i), n,
                     matrix_address(job->b, i), n);
    }
    cublas_leave(call);
}

// These two exist only with 32-bit sizes, which may wrap round unseen.
static cusolverStatus_t reflect_step(const Solver *solver, const LapackJob *job, Work *work) {
    int m = (int)job->a->dims.n[0], n = (int)job->a->dims.n[1];
    int columns = job->b ? (int)job->b->dims.n[1] : 0;
    if ((dim_t)m * MAXIMUM(n, columns) > INT_MAX) return CUSOLVER_STATUS_INVALID_VALUE;
#define ASK_OR_RUN(real, complex, ...)                                                             \
    (work->is_asking                                                                               \
         ? BY_TYPE(real##_bufferSize, complex##_bufferSize, __VA_ARGS__, &work->length)            \
         : BY_TYPE(real, complex, __VA_ARGS__, work->device, work->length, work->infos))
    if (job->routine == ROUTINE_FORM_Q)
        return ASK_OR_RUN(orgqr, ungqr, m, n, (int)job->vector->dims.n[0], work->a, m,
                          work->vector);
    cublasOperation_t adjoint = type_is(job->a->type, KIND_COMPLEX) ? CUBLAS_OP_C : CUBLAS_OP_T;
    return ASK_OR_RUN(ormqr, unmqr, CUBLAS_SIDE_LEFT, job->adjoint ? adjoint : CUBLAS_OP_N, m,
                      columns, n, work->a, m, work->vector, work->b, m);
}

static cusolverStatus_t step(const Solver *solver, const LapackJob *job, Work *work) {
    dim_t m = job->a->dims.n[0], n = job->a->dims.n[1];
    cudaDataType type = vendor_type(job->a->type), real = vendor_type(type_real(job->a->type));
#define ASK(name, ...)                                                                             \
    cusolver.cusolverDnX##name##_bufferSize(solver->handle, solver->options, __VA_ARGS__, type,    \
                                            &work->device_bytes, &work->host_bytes)
#define RUN(name, ...)                                                                             \
    cusolver.cusolverDnX##name(solver->handle, solver->options, __VA_ARGS__, type, work->device,   \
                               work->device_bytes, work->host, work->host_bytes, work->infos)
#define EITHER(...) (work->is_asking ? ASK(__VA_ARGS__) : RUN(__VA_ARGS__))
    switch (job->routine) {
    case ROUTINE_LU:
        return work->is_asking ? ASK(getrf, m, n, type, work->a, m)
                               : RUN(getrf, m, n, type, work->a, m, work->vector);
    case ROUTINE_CHOLESKY: return EITHER(potrf, fill_mode(job), n, type, work->a, n);
    case ROUTINE_QR: return EITHER(geqrf, m, n, type, work->a, m, type, work->vector);
    case ROUTINE_SVD: {
        signed char kind = !job->vectors ? 'N' : job->b->dims.n[1] == m ? 'A' : 'S';
        return EITHER(gesvd, kind, kind, m, n, type, work->a, m, real, work->vector, type, work->b,
                      m, type, work->c, n);
    }
    case ROUTINE_EIGH:
        return EITHER(syevd, vector_mode(job), fill_mode(job), n, type, work->a, n, real,
                      work->vector);
    default: return reflect_step(solver, job, work);
    }
}

static void point_at(Work *work, const LapackJob *job, dim_t matrix) {
    work->a = matrix_address(job->a, matrix);
    work->vector = matrix_address(job->vector, matrix);
    work->b = matrix_address(job->b, matrix);
    work->c = matrix_address(job->c, matrix);
}

// The matrices from `first` up to `end`. LU's pivots go to `wide_pivots`.
static void one_by_one(Call *call, const LapackJob *job, dim_t first, dim_t end,
                       const Buffer *infos, const Buffer *wide_pivots) {
    static const char *const names[] = {
        [ROUTINE_LU] = "getrf",     [ROUTINE_CHOLESKY] = "potrf", [ROUTINE_QR] = "geqrf",
        [ROUTINE_FORM_Q] = "orgqr", [ROUTINE_APPLY_Q] = "ormqr",  [ROUTINE_SVD] = "gesvd",
        [ROUTINE_EIGH] = "syevd"};
    Work work = {.is_asking = true};
    point_at(&work, job, first);
    cusolver_run(call, step, names[job->routine], job, &work);
    if (call->error) return;
    int mark = call_mark(call);
    const Buffer *device = buffer_workspace(call, work.device_bytes);
    work.host = work.host_bytes ? call_scratch(call, work.host_bytes) : NULL;
    work.is_asking = false;
    for (dim_t i = first; i < end && !call->error; i++) {
        point_at(&work, job, i);
        if (wide_pivots) work.vector = (int64_t *)wide_pivots->memory + i * job->vector->dims.n[0];
        work.device = device->memory;
        work.infos = (int *)infos->memory + i;
        cusolver_run(call, step, names[job->routine], job, &work);
    }
    // Nothing says that a routine has done with the host's workspace when it returns.
    if (work.host && !call->error) backend_synchronize(call, call->device);
    call_unwind(call, mark);
}

// Only square matrices have a batched routine. A thread does about so many steps of another in the
// time of a call.
static bool repays_plain_lu(const Array *a) {
    enum { STEPS = 1000, MOST_ELEMENTS = 1 << 16 };
    dim_t m = a->dims.n[0], n = a->dims.n[1];
    return m != n && m * n <= MOST_ELEMENTS && m * n * MINIMUM(m, n) <= STEPS * matrix_count(a);
}

static void factor_lu(Call *call, const LapackJob *job, Buffer *infos) {
    const Array *a = job->a;
    dim_t count = matrix_count(a);
    if (repays_plain_lu(a)) {
        SmallLuParameters sides = {(int32_t)a->dims.n[0], (int32_t)a->dims.n[1]};
        CUDA_LAUNCH(call, small_lu, a->type, shape_column(count), sides, MATRIX_AT(a, 0),
                    MATRIX_AT(job->vector, 0));
        return;
    }
    LuGuardParameters guard = {a->dims.n[0], job->vector->dims.n[0], false, !is_batched(job)};
    Buffer *wide = guard.is_wide ? buffer_workspace(call, 2 * array_bytes(job->vector)) : NULL;
    // The second table is of zeros, for the guard's flags.
    Buffer *tables = address_tables(call, count, 1, 2, (Addresses[]){addresses_of(a), {0}});
    Shape range = shape_of(a->dims.n[0], a->dims.n[1], count, 1);
#define GUARD                                                                                      \
    CUDA_LAUNCH(call, lu_guard, a->type, range, guard, MATRIX_AT(a, 0),                            \
                {tables, count * sizeof(void *)}, MATRIX_AT(job->vector, 0), {wide}, {infos})
    GUARD;
    if (guard.is_wide) one_by_one(call, job, 0, count, infos, wide);
    else batched_lu(call, job, tables, infos);
    guard.is_after = true;
    GUARD;
}

// Where a batched Jacobi method has not converged, the routine for one matrix has its turn.
static int first_info(Call *call, const LapackJob *job, const Buffer *infos) {
    dim_t count = matrix_count(job->a);
    int *host = call_scratch(call, count * sizeof *host);
    if (!call->error) backend_read(call, host, infos->memory, 0, count * sizeof *host);
    for (dim_t i = 0; i < count && !call->error; i++) {
        if (host[i] && job->routine != ROUTINE_CHOLESKY && is_batched(job)) {
            one_by_one(call, job, i, i + 1, infos, NULL);
            if (!call->error)
                backend_read(call, host + i, infos->memory, i * sizeof *host, sizeof *host);
        }
        if (host[i] && !call->error) return host[i];
    }
    return 0;
}

int backend_lapack(Call *call, const LapackJob *job) {
    Routine routine = job->routine;
    if (routine == ROUTINE_EIG) return staged_lapack(call, job);
    Buffer *infos = buffer_workspace(call, matrix_count(job->a) * sizeof(int));
    if (!infos) return 0;
    if (routine == ROUTINE_LU) factor_lu(call, job, infos);
    else if (is_batched(job)) batched_lapack(call, job, infos);
    else if (routine == ROUTINE_TRIANGULAR) solve_triangular(call, job);
    else one_by_one(call, job, 0, matrix_count(job->a), infos, NULL);
    // The other routines have nothing to report, so the host need not wait for them.
    bool reports = routine == ROUTINE_CHOLESKY || routine == ROUTINE_SVD || routine == ROUTINE_EIGH;
    return reports ? first_info(call, job, infos) : 0;
}
