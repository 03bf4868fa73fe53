// A LapackJob with LAPACKE. Its _work functions neither allocate nor print, given valid sizes.
#include "backend/host/lapack.h"

#include <cblas.h>
#include <lapacke.h>
#include <limits.h>

// Beyond this side, the workspace of a divide-and-conquer routine overflows LAPACK's integers.
enum { LARGEST_SPECTRAL_SIDE = 20000 };

#define REAL(type, name, ...)                                                                      \
    ((type) == f32 ? LAPACKE_s##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                         \
                   : LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define COMPLEX(type, name, ...)                                                                   \
    ((type) == c32 ? LAPACKE_c##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                         \
                   : LAPACKE_z##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define EITHER(type, real_name, complex_name, ...)                                                 \
    (type_is(type, KIND_COMPLEX) ? COMPLEX(type, complex_name, __VA_ARGS__)                        \
                                 : REAL(type, real_name, __VA_ARGS__))

// A length of -1 asks the routine to store the one it wants in the first element.
typedef struct {
    void *elements, *reals;
    int *integers;
    int element_count, real_count, integer_count;
} Work;

bool backend_has_lapack(void) { return true; }

static void solve_triangular(const LapackJob *job, const void *a, void *b) {
    int n = (int)job->b->dims.n[0], columns = (int)job->b->dims.n[1];
    CBLAS_UPLO triangle = job->upper ? CblasUpper : CblasLower;
    CBLAS_DIAG diagonal = job->unit ? CblasUnit : CblasNonUnit;
    Scalar one = scalar_from_double(job->a->type, 1);
    // For one column, trsm would spend most of its time copying the matrix.
#define SOLVE(prefix, alpha)                                                                       \
    (columns == 1                                                                                  \
         ? cblas_##prefix##trsv(CblasColMajor, triangle, CblasNoTrans, diagonal, n, a, n, b, 1)    \
         : cblas_##prefix##trsm(CblasColMajor, CblasLeft, triangle, CblasNoTrans, diagonal, n,     \
                                columns, alpha, a, n, b, n))
    switch (job->a->type) {
    case f32: SOLVE(s, 1); break;
    case f64: SOLVE(d, 1); break;
    case c32: SOLVE(c, &one); break;
    default: SOLVE(z, &one);
    }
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

static int run(const LapackJob *job, HostMatrices at, Work work) {
    af_dtype type = job->a->type;
    int m = (int)job->a->dims.n[0], n = (int)job->a->dims.n[1];
    switch (job->routine) {
    case ROUTINE_LU: (void)EITHER(type, getrf, getrf, m, n, at.a, m, at.vector); return 0;
    case ROUTINE_CHOLESKY: return EITHER(type, potrf, potrf, job->upper ? 'U' : 'L', n, at.a, n);
    case ROUTINE_QR:
        return EITHER(type, geqrf, geqrf, m, n, at.a, m, at.vector, work.elements,
                      work.element_count);
    case ROUTINE_FORM_Q:
        return EITHER(type, orgqr, ungqr, m, n, (int)job->vector->dims.n[0], at.a, m, at.vector,
                      work.elements, work.element_count);
    case ROUTINE_APPLY_Q: {
        char op = !job->adjoint ? 'N' : type_is(type, KIND_COMPLEX) ? 'C' : 'T';
        return EITHER(type, ormqr, unmqr, 'L', op, m, (int)job->b->dims.n[1], n, at.a, m, at.vector,
                      at.b, m, work.elements, work.element_count);
    }
    case ROUTINE_TRIANGULAR: solve_triangular(job, at.a, at.b); return 0;
    case ROUTINE_SVD: return decompose_singular(job, at, work);
    default: return decompose_hermitian(job, at, work);
    }
}

// LAPACK answers in floating point, which may have been rounded down.
static double length_wanted(af_dtype type, Scalar answer) {
    return scalar_to_complex(type, answer).real * (1 + 0x1p-22) + 1;
}

static size_t padded(int count, int size) { return ROUND_UP((size_t)count * (size_t)size, 64); }

HostWorkspace host_lapack_workspace(Call *call, const LapackJob *job) {
    Routine routine = job->routine;
    if (routine == ROUTINE_LU || routine == ROUTINE_CHOLESKY || routine == ROUTINE_TRIANGULAR)
        return (HostWorkspace){0};
    af_dtype type = job->a->type;
    double m = (double)job->a->dims.n[0], n = (double)job->a->dims.n[1];
    bool fits = !job->vectors || n <= LARGEST_SPECTRAL_SIDE;
    Scalar elements = {{0, 0}}, reals = {{0, 0}}, unused = {{0, 0}};
    int integers = 0;
    if (fits) {
        run(job, (HostMatrices){&unused, &unused, &unused, &unused},
            (Work){&elements, &reals, &integers, -1, -1, -1});
    }
    double element_count = length_wanted(type, elements);
    if (routine == ROUTINE_SVD || routine == ROUTINE_EIGH) element_count += m; // a spare column
    double real_count = length_wanted(type_real(type), reals);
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
        return (HostWorkspace){0};
    }
    HostWorkspace sizes = {(int)element_count, (int)real_count, integers};
    sizes.bytes = padded(sizes.elements, type_size(type)) +
                  padded(sizes.reals, type_size(type_real(type))) + padded(integers, sizeof(int));
    return sizes;
}

int host_lapack(const LapackJob *job, HostMatrices matrices, HostWorkspace sizes, void *workspace) {
    Work work = {workspace, NULL, NULL, sizes.elements, sizes.reals, sizes.integers};
    if (workspace) {
        af_dtype type = job->a->type;
        work.reals = (char *)workspace + padded(sizes.elements, type_size(type));
        work.integers =
            (int *)((char *)work.reals + padded(sizes.reals, type_size(type_real(type))));
    }
    return run(job, matrices, work);
}
