// The batched routines of cuBLAS and cuSOLVER, and a kernel for the reflectors, which have none.
#include "backend/cuda/batched.h"

#include "backend/cuda/kernels/jacobi_finish.kernel.h"
#include "backend/cuda/kernels/jacobi_start.kernel.h"
#include "backend/cuda/kernels/reflect.kernel.h"

#define FOUR(X, name) X(cublasS##name) X(cublasD##name) X(cublasC##name) X(cublasZ##name)
#define FUNCTIONS(X) FOUR(X, getrfBatched) FOUR(X, geqrfBatched) FOUR(X, trsmBatched)
#define MEMBER(function) VENDOR_POINTER(function);
#define ENTRY(function) VENDOR_FUNCTION(cublas, function),

static struct { FUNCTIONS(MEMBER) } cublas;

// Several routines put the batch, or the right-hand sides, along a grid's y or z, and fail beyond
// it.
enum { MOST_MATRICES = 1 << 15, MOST_COLUMNS = 65535 };
enum { SCRATCH_BYTES = 128 << 20 };

// A batched routine gives each matrix about a block, and a single one the whole card. The figures
// are estimates.
bool is_batched(const LapackJob *job) {
    enum { SIDE_FOR_EACH_MATRIX = 16, EIGH_SIDE = 256, CARD_FILLING_SIDE = 512 };
    dim_t m = job->a->dims.n[0], n = job->a->dims.n[1], count = matrix_count(job->a);
    if (count == 1 || MAXIMUM(m, n) > SIDE_FOR_EACH_MATRIX * count) return false;
    if (MINIMUM(m, n) > CARD_FILLING_SIDE) return false;
    switch (job->routine) {
    case ROUTINE_LU: return m == n;
    case ROUTINE_TRIANGULAR: return job->b->dims.n[1] <= MOST_COLUMNS;
    case ROUTINE_SVD: return m <= backend_tuning.batched_svd_side;
    case ROUTINE_EIGH: return m <= EIGH_SIDE;
    default: return true;
    }
}

Addresses addresses_of(const Array *a) {
    return (Addresses){(uintptr_t)matrix_address(a, 0),
                       {matrix_offset(a, 1) - matrix_offset(a, 0)}};
}

// `tables` has the addresses of `a`, and then those of QR's `vector` or of `b`.
static void run_blas(Call *call, const LapackJob *job, const Buffer *tables, const Buffer *infos) {
    cublasHandle_t handle = call->error ? NULL : cublas_enter(call);
    if (!handle) return;
    VENDOR_LOAD(call, "cublas", CUBLAS_VER_MAJOR, FUNCTIONS(ENTRY));
    af_dtype type = job->a->type;
    int m = (int)job->a->dims.n[0], n = (int)job->a->dims.n[1];
    dim_t total = matrix_count(job->a);
    _Alignas(16) Scalar one = scalar_from_double(type, 1);
    for (dim_t first = 0; first < total && !call->error; first += MOST_MATRICES) {
        int count = (int)MINIMUM(total - first, MOST_MATRICES);
        void *a = (void **)tables->memory + first, *other = (void **)a + total;
        if (job->routine == ROUTINE_LU) {
            CUBLAS_TYPED(call, cublas, type, getrfBatched, handle, n, a, n,
                         matrix_address(job->vector, first), (int *)infos->memory + first, count);
        } else if (job->routine == ROUTINE_QR) {
            int bad_argument; // on the host, and the status tells of it too
            CUBLAS_TYPED(call, cublas, type, geqrfBatched, handle, m, n, a, m, other, &bad_argument,
                         count);
        } else {
            CUBLAS_TYPED(call, cublas, type, trsmBatched, handle, CUBLAS_SIDE_LEFT, fill_mode(job),
                         CUBLAS_OP_N, job->unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, n,
                         (int)job->b->dims.n[1], (void *)&one, a, n, other, n, count);
        }
    }
    cublas_leave(call);
}

void batched_lu(Call *call, const LapackJob *job, const Buffer *table, const Buffer *infos) {
    run_blas(call, job, table, infos);
}

// This spoils the other triangle.
static cusolverStatus_t cholesky_step(const Solver *solver, const LapackJob *job, Work *work) {
    int n = (int)job->a->dims.n[0];
    return BY_TYPE(potrfBatched, potrfBatched, fill_mode(job), n, work->a, n, work->infos,
                   work->count);
}

static void cholesky(Call *call, const LapackJob *job, const Buffer *infos) {
    dim_t total = matrix_count(job->a);
    const Buffer *table = address_tables(call, total, 1, 1, (Addresses[]){addresses_of(job->a)});
    for (dim_t first = 0; first < total && !call->error; first += MOST_MATRICES) {
        Work work = {.a = (void **)table->memory + first,
                     .infos = (int *)infos->memory + first,
                     .count = (int)MINIMUM(total - first, MOST_MATRICES)};
        cusolver_run(call, cholesky_step, "potrfBatched", job, &work);
    }
}

static void apply_q(Call *call, const LapackJob *job) {
    const Array *a = job->a, *b = job->b;
    ReflectParameters parameters = {a->dims.n[0], job->vector->dims.n[0], a->dims.n[1],
                                    job->adjoint};
    CUDA_LAUNCH(call, reflect, a->type, shape_of(b->dims.n[1], matrix_count(a), 1, 1), parameters,
                MATRIX_AT(b, 0), MATRIX_AT(a, 0), MATRIX_AT(job->vector, 0));
}

// Q takes the place of its reflectors, so they are read from a copy.
static void form_q(Call *call, const LapackJob *job) {
    const Array *a = job->a;
    dim_t total = matrix_count(a), bytes = (dim_t)array_bytes(a) / total;
    dim_t most = within(SCRATCH_BYTES / bytes, 1, total);
    Buffer *packed = buffer_workspace(call, (size_t)(most * bytes));
    ReflectParameters parameters = {a->dims.n[0], job->vector->dims.n[0], a->dims.n[1],
                                    .forming = true};
    for (dim_t first = 0; first < total && !call->error; first += most) {
        dim_t count = MINIMUM(total - first, most);
        backend_copy(call, packed->memory, 0, a->layout.buffer->memory, matrix_offset(a, first),
                     (size_t)(count * bytes));
        CUDA_LAUNCH(call, reflect, a->type, shape_of(a->dims.n[1], count, 1, 1), parameters,
                    MATRIX_AT(a, first), {packed}, MATRIX_AT(job->vector, first));
    }
}

// gesvdjBatched wants room for the whole of U and V, even where it is asked for neither.
static cusolverStatus_t jacobi_step(const Solver *solver, const LapackJob *job, Work *work) {
    int m = (int)job->a->dims.n[0], n = (int)job->a->dims.n[1];
#define JACOBI(real, complex, options, ...)                                                        \
    (work->is_asking ? BY_TYPE(real##_bufferSize, complex##_bufferSize, vector_mode(job),          \
                               __VA_ARGS__, &work->length, solver->options, work->count)           \
                     : BY_TYPE(real, complex, vector_mode(job), __VA_ARGS__, work->device,         \
                               work->length, work->infos, solver->options, work->count))
    if (job->routine == ROUTINE_EIGH)
        return JACOBI(syevjBatched, heevjBatched, eigh_options, fill_mode(job), n, work->a, n,
                      work->vector);
    return JACOBI(gesvdjBatched, gesvdjBatched, svd_options, m, n, work->a, m, work->vector,
                  work->b, m, work->c, n);
}

// Works on scaled copies, as many at a time as the scratch allows.
static void jacobi(Call *call, const LapackJob *job, Buffer *infos) {
    const Array *a = job->a;
    bool is_svd = job->routine == ROUTINE_SVD;
    const char *name = is_svd ? "gesvdjBatched" : "syevjBatched";
    int m = (int)a->dims.n[0], n = (int)a->dims.n[1];
    dim_t total = matrix_count(a), size = type_size(a->type);
    dim_t each = size * (m * n + is_svd * (m * m + n * n));
    Work work = {.is_asking = true,
                 .count = (int)MINIMUM(MINIMUM(total, MOST_MATRICES), SCRATCH_BYTES / each)};
    for (;; work.count = DIVIDE_UP(work.count, 2)) {
        cusolver_run(call, jacobi_step, name, job, &work);
        if (call->error) return;
        if (work.count == 1 || work.device_bytes + work.count * each <= SCRATCH_BYTES) break;
    }
    dim_t most = work.count;
    const Buffer *device = buffer_workspace(call, work.device_bytes);
    Buffer *copies = buffer_workspace(call, most * size * m * n);
    Buffer *u = is_svd ? buffer_workspace(call, most * size * m * m) : copies;
    Buffer *v = is_svd ? buffer_workspace(call, most * size * n * n) : copies;
    Buffer *factors = buffer_workspace(call, most * size);
    const Array *left = !job->vectors ? NULL : is_svd ? job->b : a;
    JacobiStartParameters start = {m * n, is_svd ? 0 : n};
    JacobiFinishParameters finish = {m, n, left ? (int)left->dims.n[1] : 0, job->c != NULL};
    for (dim_t first = 0; first < total && !call->error; first += most) {
        dim_t count = MINIMUM(total - first, most);
        CUDA_LAUNCH(call, jacobi_start, a->type, shape_column(count), start, {copies}, {factors},
                    MATRIX_AT(a, first));
        work = (Work){false,      copies->memory, matrix_address(job->vector, first),
                      u->memory,  v->memory,      (int *)infos->memory + first,
                      (int)count, device->memory, .length = work.length};
        cusolver_run(call, jacobi_step, name, job, &work);
        CUDA_LAUNCH(call, jacobi_finish, a->type,
                    shape_of(m, MAXIMUM(finish.left_columns, 1), count, 1), finish,
                    MATRIX_AT(job->vector, first), MATRIX_AT(left, first), MATRIX_AT(job->c, first),
                    {u}, {v}, {factors}, {infos, first * sizeof(int)});
    }
}

void batched_lapack(Call *call, const LapackJob *job, Buffer *infos) {
    switch (job->routine) {
    case ROUTINE_CHOLESKY: cholesky(call, job, infos); break;
    case ROUTINE_FORM_Q: form_q(call, job); break;
    case ROUTINE_APPLY_Q: apply_q(call, job); break;
    case ROUTINE_SVD:
    case ROUTINE_EIGH: jacobi(call, job, infos); break;
    default: {
        const Addresses of[] = {addresses_of(job->a), addresses_of(job->b ? job->b : job->vector)};
        run_blas(call, job, address_tables(call, matrix_count(job->a), 1, COUNT_OF(of), of), infos);
    }
    }
}
