// Cholesky's factorisation: by blocks with look-ahead, and each diagonal block by halves. It is
// written for the lower triangle, of which the upper is the adjoint.
#include <stdatomic.h>

#include "backend/host/look_ahead.h"
#include "backend/host/openblas/lapack_routines.h"
#include "backend/host/triangular_factors.h"

enum { SMALL_CORNER = 32 }; // so many columns are left to LAPACK

typedef struct {
    Submatrix a;
    bool upper;
    int width;
    atomic_int info;
} Cholesky;

// The rows from `top` until `bottom` of the columns from `first` until `end`.
static Submatrix part(const Cholesky *job, int top, int bottom, int first, int end) {
    return job->upper ? submatrix_of(job->a, first, top, end - first, bottom - top)
                      : submatrix_of(job->a, top, first, bottom - top, end - first);
}

// Finishes the columns from `first` until `end`, whose corner is factored, as far as `bottom`.
static void divide(const Cholesky *job, Blas blas, int first, int end, int bottom) {
    blas_solve(blas, (Triangle){job->upper, .adjoint = job->upper, .by_rows = !job->upper},
               part(job, first, end, first, end), part(job, end, bottom, first, end));
}

// Applies those columns to the ones from `later` until `last`.
static void eliminate(const Cholesky *job, Blas blas, int first, int end, int later, int last,
                      int bottom) {
    Submatrix tall = part(job, later, bottom, first, end), top = part(job, later, last, first, end);
    blas_accumulate(blas, part(job, later, bottom, later, last), -1, job->upper ? top : tall,
                    job->upper, job->upper ? tall : top, !job->upper, 1);
}

static void factor_by_halves(Cholesky *job, Blas blas, int first, int end) {
    int count = end - first, middle = first + ROUND_UP(count / 2, 16);
    if (count <= SMALL_CORNER) {
        int info = EITHER(job->a.type, potrf, potrf, job->upper ? 'U' : 'L', count,
                          submatrix_from(job->a, first, first).at, job->a.pitch);
        if (info) job->info = first + info;
        return;
    }
    factor_by_halves(job, blas, first, middle);
    if (job->info) return;
    divide(job, blas, first, middle, end);
    eliminate(job, blas, first, middle, middle, end, end);
    factor_by_halves(job, blas, middle, end);
}

// Whether the columns before `end` are factored, given that they have had their turn.
static bool is_sound(const Cholesky *job, int end) {
    int info = job->info;
    return !info || info > end;
}

static void factor_panel(void *context, Blas blas, int panel) {
    Cholesky *job = context;
    int end = MINIMUM(panel + job->width, job->a.rows);
    if (!job->info) factor_by_halves(job, blas, panel, end);
    if (!job->info) divide(job, blas, panel, end, job->a.rows);
}

static void update_block(void *context, Blas blas, int panel, int block) {
    const Cholesky *job = context;
    int end = panel + job->width, n = job->a.rows;
    if (is_sound(job, end))
        eliminate(job, blas, panel, end, block, MINIMUM(block + job->width, n), n);
}

int cholesky_factor(Blas blas, Submatrix a, bool upper) {
    Cholesky job = {a, upper, look_ahead_width(a.rows)};
    if (job.width)
        look_ahead(blas, (LookAhead){a.rows, job.width, factor_panel, update_block, &job});
    else factor_by_halves(&job, blas, 0, a.rows);
    return job.info;
}
