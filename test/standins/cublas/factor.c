// The stand-in cuBLAS's batched factorisations, on the host's LAPACK.
#include "cublas/handle.h"

typedef struct {
    cudaDataType type;
    int m, n, lda, count;
    const void *matrices, *taus;
    int *pivots, *infos;
} Batch;

static void factor(void *arguments) {
    const Batch *b = arguments;
    int steps = least(b->m, b->n);
    for (int i = 0; i < b->count; i++) {
        void *a = from_table(b->matrices, i, b->type, b->m, b->n, b->lda);
        if (b->pivots) {
            b->infos[i] =
                careless_getrf(b->type, b->m, b->n, a, b->lda, b->pivots + (long)i * steps);
        } else {
            void *tau = from_table(b->taus, i, b->type, steps, 1, steps);
            (void)HOST(b->type, geqrf, geqrf, b->m, b->n, a, b->lda, tau);
        }
    }
}

static cublasStatus_t queue(cublasHandle_t handle, Batch batch, bool rest_is_valid) {
    if (!rest_is_valid || batch.lda < batch.m || !holds_table(batch.matrices, batch.count))
        return CUBLAS_STATUS_INVALID_VALUE;
    return cublas_defer(handle, factor, &batch, sizeof batch);
}

// getrfBatched has an info for each matrix on the device, and geqrfBatched one on the host.
#define DEFINE(P, T, PART, type, ...)                                                              \
    cublasStatus_t cublas##P##getrfBatched(cublasHandle_t handle, int n, T *const a[], int lda,    \
                                           int *pivots, int *infos, int count) {                   \
        STANDIN_ENTER();                                                                           \
        return queue(handle, (Batch){type, n, n, lda, count, a, NULL, pivots, infos},              \
                     holds_ints(pivots, (long)n * count) && holds_ints(infos, count));             \
    }                                                                                              \
    cublasStatus_t cublas##P##geqrfBatched(cublasHandle_t handle, int m, int n, T *const a[],      \
                                           int lda, T *const taus[], int *info, int count) {       \
        STANDIN_ENTER();                                                                           \
        *info = 0;                                                                                 \
        return queue(handle, (Batch){type, m, n, lda, count, a, taus}, holds_table(taus, count));  \
    }

EACH_ELEMENT (DEFINE) 