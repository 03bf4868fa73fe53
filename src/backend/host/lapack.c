// A LapackJob with LAPACKE.
#include "backend/host/lapack.h"

#include <limits.h>

#include "backend/host/blas.h"
#include "backend/host/reflectors.h"
#include "backend/host/typed_lapack.h"

// Beyond this side, the workspace of a divide-and-conquer routine overflows LAPACK's integers.
enum { LARGEST_SPECTRAL_SIDE = 20000 };

// A length of -1 asks the routine to store the one it wants in the first element.
typedef struct {
    void *elements, *reals;
    int *integers;
    int element_count, real_count, integer_count;
} Work;

bool backend_has_lapack(void) { return true; }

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

static int run(const LapackJob *job, HostMatrices at, Work work) {
    af_dtype type = job->a->type;
    int m = (int)job->a->dims.n[0], n = (int)job->a->dims.n[1];
    switch (job->routine) {
    case ROUTINE_LU: (void)EITHER(type, getrf, getrf, m, n, at.a, m, at.vector); return 0;
    case ROUTINE_CHOLESKY: return EITHER(type, potrf, potrf, job->upper ? 'U' : 'L', n, at.a, n);
    case ROUTINE_QR: reflectors_factor(whole(job->a, at.a), at.vector, work.elements); return 0;
    case ROUTINE_FORM_Q:
        reflectors_form(whole(job->a, at.a), (int)job->vector->dims.n[0], at.vector, work.elements);
        return 0;
    case ROUTINE_APPLY_Q:
        reflectors_apply(whole(job->a, at.a), at.vector, job->adjoint, whole(job->b, at.b),
                         work.elements);
        return 0;
    case ROUTINE_TRIANGULAR:
        blas_solve(type, (Triangle){job->upper, job->unit}, n, (int)job->b->dims.n[1], at.a, at.b);
        return 0;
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
    if (routine != ROUTINE_SVD && routine != ROUTINE_EIGH) {
        const dim_t *sides = (job->b ? job->b : job->a)->dims.n;
        size_t count = reflectors_workspace(sides[0], sides[1], job->vector->dims.n[0]);
        return (HostWorkspace){.bytes = ROUND_UP(count * (size_t)type_size(type), 64)};
    }
    double m = (double)job->a->dims.n[0], n = (double)job->a->dims.n[1];
    bool fits = !job->vectors || n <= LARGEST_SPECTRAL_SIDE;
    Scalar elements = {{0, 0}}, reals = {{0, 0}}, unused = {{0, 0}};
    int integers = 0;
    if (fits) {
        run(job, (HostMatrices){&unused, &unused, &unused, &unused},
            (Work){&elements, &reals, &integers, -1, -1, -1});
    }
    double element_count = length_wanted(type, elements) + m; // a spare column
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
