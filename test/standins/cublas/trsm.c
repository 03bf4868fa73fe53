// The stand-in cuBLAS's triangular solves, on the host's BLAS.
#include "cublas/handle.h"

#include <string.h>

typedef struct {
    cudaDataType type;
    cublasSideMode_t side;
    cublasFillMode_t fill;
    cublasOperation_t op;
    cublasDiagType_t diagonal;
    int m, n, lda, ldb;
    const void *a, *b;
    int count; // of the tables at `a` and `b`, or 0 where those are matrices
    Factor alpha;
} Solve;

static int side_of(const Solve *s) { return s->side == CUBLAS_SIDE_LEFT ? s->m : s->n; }

static void solve_one(const Solve *s, const void *a, void *b) {
#define TRSM(routine, alpha)                                                                       \
    routine(CblasColMajor, s->side == CUBLAS_SIDE_LEFT ? CblasLeft : CblasRight,                   \
            s->fill == CUBLAS_FILL_MODE_UPPER ? CblasUpper : CblasLower, host_op(s->op),           \
            s->diagonal == CUBLAS_DIAG_UNIT ? CblasUnit : CblasNonUnit, s->m, s->n, alpha, a,      \
            s->lda, b, s->ldb)
    switch (s->type) {
    case CUDA_R_32F: TRSM(cblas_strsm, s->alpha.single); break;
    case CUDA_R_64F: TRSM(cblas_dtrsm, s->alpha.twice); break;
    case CUDA_C_32F: TRSM(cblas_ctrsm, &s->alpha); break;
    default: TRSM(cblas_ztrsm, &s->alpha);
    }
}

static void solve(void *arguments) {
    const Solve *s = arguments;
    if (!s->count) solve_one(s, s->a, (void *)s->b);
    for (int i = 0; i < s->count; i++) {
        solve_one(s, from_table(s->a, i, s->type, side_of(s), side_of(s), s->lda),
                  from_table(s->b, i, s->type, s->m, s->n, s->ldb));
    }
}

static cublasStatus_t queue(cublasHandle_t handle, Solve s, const void *alpha) {
    bool is_valid = s.count ? holds_table(s.a, s.count) && holds_table(s.b, s.count)
                            : holds(s.a, s.type, side_of(&s), side_of(&s), s.lda) &&
                                  holds(s.b, s.type, s.m, s.n, s.ldb);
    if (!is_valid || (size_t)alpha % size_of(s.type)) return CUBLAS_STATUS_INVALID_VALUE;
    if (s.count && s.n > 8 * MOST_IN_BATCH) return CUBLAS_STATUS_EXECUTION_FAILED; // as in 12.0
    memcpy(&s.alpha, alpha, size_of(s.type));
    return cublas_defer(handle, solve, &s, sizeof s);
}

#define PARAMETERS                                                                                 \
    cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,     \
        cublasDiagType_t diagonal, int m, int n
#define QUEUE(type, count)                                                                         \
    STANDIN_ENTER();                                                                               \
    return queue(handle, (Solve){type, side, fill, op, diagonal, m, n, lda, ldb, a, b, count},     \
                 alpha)
#define DEFINE(P, T, PART, type, ...)                                                              \
    cublasStatus_t cublas##P##trsm(PARAMETERS, const T *alpha, const T *a, int lda, T *b,          \
                                   int ldb) {                                                      \
        QUEUE(type, 0);                                                                            \
    }                                                                                              \
    cublasStatus_t cublas##P##trsmBatched(PARAMETERS, const T *alpha, const T *const a[], int lda, \
                                          T *const b[], int ldb, int count) {                      \
        QUEUE(type, count);                                                                        \
    }

EACH_ELEMENT (DEFINE) 