// A LapackJob: its workspace, its batch, and the routine for each matrix.
#include "backend/host/lapack.h"

#include <limits.h>
#include <string.h>

#include "backend/host/inner_routines.h"
#include "backend/host/openblas/lapack_routines.h"
#include "backend/host/pool.h"
#include "backend/host/reflectors.h"
#include "backend/host/triangular_factors.h"

// The multiplications, roughly, from which one matrix keeps several threads busy.
#define LARGE_WORK 4e6

// Beyond this side, the workspace of a divide-and-conquer routine overflows LAPACK's integers.
enum { LARGEST_SPECTRAL_SIDE = 20000 };

// A length of -1 asks the routine to store the one it wants in the first element.
typedef struct {
    void *elements, *reals;
    int *integers;
    int element_count, real_count, integer_count;
    void *inner; // for InnerRoutines, or null
} Work;

const bool host_has_lapack = true;

static Submatrix whole(const Array *operand, void *at) {
    int rows = (int)operand->dims.n[0];
    return (Submatrix){operand->type, rows, (int)operand->dims.n[1], rows, at};
}

static int decompose_singular(const LapackJob *job, HostMatrices at, Work work) {
    af_dtype type = job->a->type;
    int m = (int)job->a->dims.n[0], n = (int)job->a->dims.n[1];
    char kind = !job->vectors ? 'N' : job->b->dims.n[1] == m ? 'A' : 'S';
    if (type_is(type, KIND_COMPLEX)) {
        return COMPLEX(type, gesdd, kind, m, n, at.a, m, at.vector, at.b, m, at.c, n, work.elements,
                       work.element_count, work.reals, work.integers);
    }
    return REAL(type, gesdd, kind, m, n, at.a, m, at.vector, at.b, m, at.c, n, work.elements,
                work.element_count, work.integers);
}

static int decompose_hermitian(const LapackJob *job, HostMatrices at, Work work) {
    af_dtype type = job->a->type;
    int n = (int)job->a->dims.n[0];
    char kind = job->vectors ? 'V' : 'N', triangle = job->upper ? 'U' : 'L';
    if (type_is(type, KIND_COMPLEX)) {
        return COMPLEX(type, heevd, kind, triangle, n, at.a, n, at.vector, work.elements,
                       work.element_count, work.reals, work.real_count, work.integers,
                       work.integer_count);
    }
    return REAL(type, syevd, kind, triangle, n, at.a, n, at.vector, work.elements,
                work.element_count, work.integers, work.integer_count);
}

static double part_at(af_dtype type, const void *parts, dim_t i) {
    return type == f32 ? ((const float *)parts)[i] : ((const double *)parts)[i];
}

static void set_complex(af_dtype part, void *numbers, dim_t i, double real, double imag) {
    if (part == f32) ((af_cfloat *)numbers)[i] = (af_cfloat){(float)real, (float)imag};
    else ((af_cdouble *)numbers)[i] = (af_cdouble){real, imag};
}

// The real geev gives the values' real parts and then their imaginary ones. It packs the two
// vectors of a conjugate pair as the real and imaginary parts of the first.
static void unpack_pairs(af_dtype type, dim_t n, const void *parts, HostMatrices at) {
    if (at.b) memcpy(at.a, at.b, (size_t)(n * n * type_size(type)));
    for (dim_t j = 0; j < n; j++) {
        double imag = part_at(type, parts, n + j), sign = imag < 0 ? -1 : 1;
        set_complex(type, at.vector, j, part_at(type, parts, j), imag);
        dim_t first = (imag < 0 ? j - 1 : j) * n;
        for (dim_t i = 0; i < n && at.b; i++) {
            set_complex(type, at.b, j * n + i, part_at(type, at.a, first + i),
                        imag != 0 ? sign * part_at(type, at.a, first + n + i) : 0);
        }
    }
}

static int decompose_general(const LapackJob *job, HostMatrices at, Work work) {
    af_dtype type = job->a->type;
    int n = (int)job->a->dims.n[0];
    char kind = job->vectors ? 'V' : 'N';
    if (type_is(type, KIND_COMPLEX)) {
        return COMPLEX(type, geev, 'N', kind, n, at.a, n, at.vector, NULL, 1, at.b, n,
                       work.elements, work.element_count, work.reals);
    }
    bool asking = work.element_count < 0;
    void *imaginary = asking ? work.reals : (char *)work.reals + (size_t)n * type_size(type);
    int info = REAL(type, geev, 'N', kind, n, at.a, n, work.reals, imaginary, NULL, 1, at.b, n,
                    work.elements, work.element_count);
    if (!info && !asking) unpack_pairs(type, n, work.reals, at);
    return info;
}

static int decompose(const LapackJob *job, HostMatrices at, Work work) {
    if (job->routine == ROUTINE_EIG) return decompose_general(job, at, work);
    return (job->routine == ROUTINE_SVD ? decompose_singular : decompose_hermitian)(job, at, work);
}

static int run(Blas blas, const LapackJob *job, HostMatrices at, Work work) {
    Submatrix a = whole(job->a, at.a);
    switch (job->routine) {
    case ROUTINE_LU: lu_factor(blas, a, at.vector); return 0;
    case ROUTINE_CHOLESKY: return cholesky_factor(blas, a, job->upper);
    case ROUTINE_QR: reflectors_factor(blas, a, at.vector, work.elements); return 0;
    case ROUTINE_FORM_Q:
        reflectors_form(blas, a, (int)job->vector->dims.n[0], at.vector, work.elements);
        return 0;
    case ROUTINE_APPLY_Q:
        reflectors_apply(blas, a, at.vector, job->adjoint, whole(job->b, at.b), work.elements);
        return 0;
    case ROUTINE_TRIANGULAR:
        blas_solve(blas, (Triangle){job->upper, job->unit}, a, whole(job->b, at.b));
        return 0;
    default: break;
    }
    InnerRoutines inner = inner_routines(blas, work.inner);
    libaf_lapack_divert(work.inner ? &inner.diversion : NULL);
    int info = decompose(job, at, work);
    libaf_lapack_divert(NULL);
    return info;
}

// LAPACK answers in floating point, which may have been rounded down.
static double length_wanted(af_dtype type, Scalar answer) {
    return scalar_to_complex(type, answer).real * (1 + 0x1p-22) + 1;
}

static size_t padded(int count, int size) { return ROUND_UP((size_t)count * (size_t)size, 64); }

// What one matrix needs besides the operands: LAPACK's work, rwork and iwork, and ours.
typedef struct {
    int elements, reals, integers;
    size_t inner_bytes, bytes; // the latter of all four; multiples of 64
} Workspace;

// Fails the call where LAPACK's 32-bit sizes cannot describe the job.
static Workspace workspace_for(Call *call, const LapackJob *job) {
    Routine routine = job->routine;
    if (routine == ROUTINE_LU || routine == ROUTINE_CHOLESKY || routine == ROUTINE_TRIANGULAR)
        return (Workspace){0};
    af_dtype type = job->a->type;
    if (routine != ROUTINE_SVD && routine != ROUTINE_EIGH && routine != ROUTINE_EIG) {
        const dim_t *sides = (job->b ? job->b : job->a)->dims.n;
        size_t count = reflectors_workspace(sides[0], sides[1], job->vector->dims.n[0]);
        return (Workspace){.bytes = ROUND_UP(count * (size_t)type_size(type), 64)};
    }
    double m = (double)job->a->dims.n[0], n = (double)job->a->dims.n[1];
    bool fits = !job->vectors || n <= LARGEST_SPECTRAL_SIDE;
    Scalar elements = {{0, 0}}, reals = {{0, 0}}, unused = {{0, 0}};
    int integers = 0;
    if (fits) {
        decompose(job, (HostMatrices){&unused, &unused, &unused, &unused},
                  (Work){&elements, &reals, &integers, -1, -1, -1});
    }
    double element_count = length_wanted(type, elements) + m; // a spare column
    double real_count = routine == ROUTINE_EIG ? 2 * n : length_wanted(type_real(type), reals);
    if (routine == ROUTINE_SVD) {
        // gesdd does not say how long these must be. Where it starts with a QR, m has no part.
        integers = 8 * (int)n;
        if (type_is(type, KIND_COMPLEX))
            real_count =
                job->vectors ? n * MAXIMUM(5 * n + 7, 2 * MINIMUM(m, 2 * n) + 2 * n + 1) : 7 * n;
    }
    if (!REQUIRE(call, fits && element_count >= 1 && MAXIMUM(element_count, real_count) <= INT_MAX,
                 AF_ERR_SIZE, "a matrix of %s needs more workspace than LAPACK can address",
                 shape_phrase(job->a->dims).text)) {
        return (Workspace){0};
    }
    Workspace sizes = {(int)element_count, (int)real_count, integers};
    sizes.inner_bytes =
        ROUND_UP(inner_routines_workspace((dim_t)m, (dim_t)n) * type_size(type), 64);
    sizes.bytes = sizes.inner_bytes + padded(sizes.elements, type_size(type)) +
                  padded(sizes.reals, type_size(type_real(type))) + padded(integers, sizeof(int));
    return sizes;
}

// A batch, cut into parts that each have a workspace.
typedef struct {
    const LapackJob *job;
    HostMatrices first;
    Blas blas;
    dim_t parts;
    Workspace sizes;
    char *workspaces;
    int *results;
} Batch;

static void *matrix_in(void *first, const Array *operand, dim_t matrix) {
    if (!operand) return NULL;
    return (char *)first + (matrix_offset(operand, matrix) - matrix_offset(operand, 0));
}

static void run_part(const void *context, dim_t part, void *scratch) {
    const Batch *batch = context;
    const LapackJob *job = batch->job;
    Workspace sizes = batch->sizes;
    char *inner = batch->workspaces + part * sizes.bytes, *elements = inner + sizes.inner_bytes;
    char *reals = elements + padded(sizes.elements, type_size(job->a->type));
    char *integers = reals + padded(sizes.reals, type_size(type_real(job->a->type)));
    Work work = {elements, reals, (int *)integers, sizes.elements, sizes.reals, sizes.integers};
    if (sizes.inner_bytes) work.inner = inner;
    dim_t count = matrix_count(job->a), share = DIVIDE_UP(count, batch->parts);
    int first = 0;
    for (dim_t i = part * share; i < MINIMUM((part + 1) * share, count); i++) {
        HostMatrices at = {
            matrix_in(batch->first.a, job->a, i), matrix_in(batch->first.vector, job->vector, i),
            matrix_in(batch->first.b, job->b, i), matrix_in(batch->first.c, job->c, i)};
        int result = run(blas_in_task(batch->blas, scratch), job, at, work);
        if (!first) first = result;
    }
    batch->results[part] = first;
}

int host_lapack(Call *call, const LapackJob *job, HostMatrices matrices,
                const BlasOverrides *overrides, HostAllocator *allocate) {
    if (!blas_secure(call)) return 0;
    dim_t m = job->a->dims.n[0], n = job->a->dims.n[1], others = job->b ? job->b->dims.n[1] : 0;
    dim_t count = matrix_count(job->a), threads = pool_threads();
    // Threads share the batch where that keeps them busier than sharing each matrix.
    bool apart = count >= 4 * threads || job->routine == ROUTINE_EIG ||
                 (double)m * (double)n * (double)MAXIMUM(MINIMUM(m, n), others) < LARGE_WORK;
    Batch batch = {
        job, matrices, {overrides}, apart ? MINIMUM(count, threads) : 1, workspace_for(call, job)};
    if (overrides)
        batch.blas.each_bytes =
            overrides->scratch_bytes(job->a->type, MAXIMUM(MAXIMUM(m, n), others));
    size_t scratch_bytes = threads * batch.blas.each_bytes;
    size_t work_bytes = batch.parts * batch.sizes.bytes;
    char *memory = allocate(call, scratch_bytes + work_bytes + batch.parts * sizeof(int));
    if (!memory) return 0;
    batch.workspaces = memory + scratch_bytes;
    batch.results = (int *)(batch.workspaces + work_bytes);
    parallel_items(
        (Items){batch.parts, 2 * THREAD_WORK, run_part, &batch, memory, batch.blas.each_bytes});
    for (dim_t part = 0; part < batch.parts; part++) {
        if (batch.results[part]) return batch.results[part];
    }
    return 0;
}
