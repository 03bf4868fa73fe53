// Each of these declines the sizes that would not gain, and the forms that the drivers do not use.
#include "backend/host/inner_routines.h"

#include "backend/host/blas_vectors.h"
#include "backend/host/pool.h"
#include "backend/host/reflectors.h"

#define LARGE_GEMM 1e6 // multiplications

enum { LEAST_ELEMENTS = 6000, FEWEST_REFLECTORS = 24, STRIP = 96 };

static af_mat_prop op_of(const char *letter) {
    return *letter == 'N' ? AF_MAT_NONE : *letter == 'T' ? AF_MAT_TRANS : AF_MAT_CTRANS;
}

static Submatrix operand(const InnerCall *call, af_mat_prop op, int rows, int columns,
                         const int *pitch, void *at) {
    return (Submatrix){call->type, op ? columns : rows, op ? rows : columns, *pitch, at};
}

static bool gemm(Blas blas, const InnerCall *call) {
    int m = *call->m, n = *call->n, k = *call->k;
    if ((double)m * n * k < LARGE_GEMM) return false;
    af_mat_prop op_a = op_of(call->trans), op_b = op_of(call->transb);
    blas_multiply(blas, &(Multiplication){operand(call, AF_MAT_NONE, m, n, call->ldc, call->c),
                                          operand(call, op_a, m, k, call->lda, call->a),
                                          operand(call, op_b, k, n, call->ldb, call->b), op_a, op_b,
                                          scalar_load(call->type, call->alpha),
                                          scalar_load(call->type, call->beta)});
    return true;
}

static VectorProduct vector_product(const InnerCall *call, af_mat_prop op, int rows) {
    return (VectorProduct){operand(call, AF_MAT_NONE, rows, *call->n, call->lda, call->a),
                           op,
                           {call->x, *call->incx},
                           {call->y, *call->incy},
                           call->alpha,
                           call->beta};
}

typedef struct {
    Blas blas;
    const InnerCall *call;
} Update;

// This also changes the other triangle near the diagonal, which the reduction never reads.
static void update_strip(const void *context, dim_t strip, void *scratch) {
    const InnerCall *call = ((const Update *)context)->call;
    Blas blas = blas_in_task(((const Update *)context)->blas, scratch);
    int n = *call->n, first = (int)strip * STRIP, top = *call->uplo == 'U' ? 0 : first;
    int rows = *call->uplo == 'U' ? first + STRIP : n;
    Submatrix c = submatrix_rows(operand(call, AF_MAT_NONE, n, n, call->ldc, call->c), top, rows);
    Submatrix sides[] = {operand(call, AF_MAT_NONE, n, *call->k, call->lda, call->a),
                         operand(call, AF_MAT_NONE, n, *call->k, call->ldb, call->b)};
    for (int i = 0; i < 2; i++) {
        blas_accumulate(blas, submatrix_columns(c, first, STRIP), -1,
                        submatrix_rows(sides[i], top, rows), false,
                        submatrix_rows(sides[!i], first, STRIP), true, 1);
    }
}

// Only the reduction to tridiagonal form calls it, for c -= a b^H + b a^H.
static bool syr2k(Blas blas, const InnerCall *call) {
    if (*call->n < 4 * STRIP) return false;
    parallel_items((Items){DIVIDE_UP(*call->n, STRIP), 2 * (dim_t)THREAD_WORK, update_strip,
                           &(Update){blas, call}, blas.scratch, blas.each_bytes});
    return true;
}

static bool reflect(const InnerRoutines *inner, const InnerCall *call) {
    int m = *call->m, n = *call->n, count = call->k ? *call->k : MINIMUM(m, n);
    if (*call->lwork < 0 || count < FEWEST_REFLECTORS) return false;
    Submatrix a = operand(call, AF_MAT_NONE, m, n, call->lda, call->a);
    if (call->routine == INNER_GEQRF) {
        reflectors_factor(inner->blas, a, call->tau, inner->work);
    } else if (call->routine == INNER_ORGQR) {
        reflectors_form(inner->blas, a, count, call->tau, inner->work);
    } else {
        bool by_rows = call->routine == INNER_ORMLQ;
        if (*call->side != (by_rows ? 'R' : 'L') || op_of(call->trans)) return false;
        Submatrix c = operand(call, AF_MAT_NONE, m, n, call->ldc, call->c);
        *(by_rows ? &a.rows : &a.columns) = count;
        if (by_rows) reflectors_apply_to_rows(inner->blas, a, call->tau, c, inner->work);
        else reflectors_apply(inner->blas, a, call->tau, false, c, inner->work);
    }
    *call->info = 0;
    return true;
}

static bool takes(const Diversion *diversion, const InnerCall *call) {
    const InnerRoutines *inner = (const InnerRoutines *)diversion;
    switch (call->routine) {
    case INNER_GEMM: return gemm(inner->blas, call);
    case INNER_GEMV: return blas_share_gemv(vector_product(call, op_of(call->trans), *call->m));
    case INNER_SYMV:
        return blas_share_hemv(vector_product(call, AF_MAT_NONE, *call->n), *call->uplo == 'U',
                               inner->work);
    case INNER_SYR2K: return syr2k(inner->blas, call);
    default: return reflect(inner, call);
    }
}

size_t inner_routines_workspace(dim_t m, dim_t n) {
    if (m * n < LEAST_ELEMENTS) return 0;
    size_t reflecting = MINIMUM(m, n) < FEWEST_REFLECTORS ? 1 : reflectors_workspace(m, m, n);
    return MAXIMUM(reflecting, hemv_workspace(n));
}

InnerRoutines inner_routines(Blas blas, void *work) { return (InnerRoutines){{takes}, blas, work}; }
