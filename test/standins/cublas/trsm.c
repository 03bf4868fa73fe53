// The stand-in cuBLAS's triangular solve, on the host's BLAS.
#include "cublas/handle.h"

#include <cblas.h>
#include <string.h>

typedef struct {
    char type;
    bool left, upper, unit;
    cublasOperation_t op;
    int m, n, a_leading, b_leading;
    const void *a;
    void *b;
    union {
        float single;
        double twice, parts[2];
    } alpha;
} Solve;

static void solve(void *arguments) {
    const Solve *s = arguments;
    enum CBLAS_TRANSPOSE op = s->op == CUBLAS_OP_N   ? CblasNoTrans
                              : s->op == CUBLAS_OP_T ? CblasTrans
                                                     : CblasConjTrans;
#define TRSM(routine, alpha)                                                                       \
    routine(CblasColMajor, s->left ? CblasLeft : CblasRight, s->upper ? CblasUpper : CblasLower,   \
            op, s->unit ? CblasUnit : CblasNonUnit, s->m, s->n, alpha, s->a, s->a_leading, s->b,   \
            s->b_leading)
    switch (s->type) {
    case 'S': TRSM(cblas_strsm, s->alpha.single); break;
    case 'D': TRSM(cblas_dtrsm, s->alpha.twice); break;
    case 'C': TRSM(cblas_ctrsm, &s->alpha); break;
    default: TRSM(cblas_ztrsm, &s->alpha);
    }
}

static cublasStatus_t queue(cublasHandle_t handle, Solve s, const void *alpha, size_t size) {
    int side = s.left ? s.m : s.n;
    if (s.m < 1 || s.n < 1 || s.a_leading < side || s.b_leading < s.m ||
        !standin_is_device_memory(s.a, size * s.a_leading * side) ||
        !standin_is_device_memory(s.b, size * s.b_leading * s.n)) {
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    memcpy(&s.alpha, alpha, size);
    return cublas_defer(handle, solve, &s, sizeof s);
}

#define DEFINE(P, T)                                                                               \
    cublasStatus_t cublas##P##trsm(cublasHandle_t handle, cublasSideMode_t side,                   \
                                   cublasFillMode_t fill, cublasOperation_t op,                    \
                                   cublasDiagType_t diagonal, int m, int n, const T *alpha,        \
                                   const T *a, int a_leading, T *b, int b_leading) {               \
        STANDIN_ENTER();                                                                           \
        Solve s = {#P[0],                                                                          \
                   side == CUBLAS_SIDE_LEFT,                                                       \
                   fill == CUBLAS_FILL_MODE_UPPER,                                                 \
                   diagonal == CUBLAS_DIAG_UNIT,                                                   \
                   op,                                                                             \
                   m,                                                                              \
                   n,                                                                              \
                   a_leading,                                                                      \
                   b_leading,                                                                      \
                   a,                                                                              \
                   b};                                                                             \
        return queue(handle, s, alpha, sizeof *a);                                                 \
    }

DEFINE(S, float)
DEFINE(D, double)
DEFINE(C, cuComplex)
DEFINE(Z, cuDoubleComplex)
