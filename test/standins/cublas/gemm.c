// The stand-in cuBLAS's matrix product, on the host's BLAS.
#include "cublas/handle.h"

#include <cblas.h>
#include <string.h>

typedef struct {
    char *data;
    int leading;
    long long step;
    cublasOperation_t op;
} Matrix;

typedef struct {
    cudaDataType type;
    int size, m, n, k, count;
    Matrix a, b, c;
    union {
        float single;
        double twice, parts[2];
    } alpha, beta;
} Product;

static enum CBLAS_TRANSPOSE host_op(cublasOperation_t op) {
    return op == CUBLAS_OP_N ? CblasNoTrans : op == CUBLAS_OP_T ? CblasTrans : CblasConjTrans;
}

static void multiply(void *arguments) {
    const Product *p = arguments;
#define MATRIX(x) (void *)(p->x.data + i * p->x.step * p->size), p->x.leading
#define GEMM(routine, alpha, beta)                                                                 \
    routine(CblasColMajor, host_op(p->a.op), host_op(p->b.op), p->m, p->n, p->k, alpha, MATRIX(a), \
            MATRIX(b), beta, MATRIX(c))
    for (int i = 0; i < p->count; i++) {
        switch (p->type) {
        case CUDA_R_32F: GEMM(cblas_sgemm, p->alpha.single, p->beta.single); break;
        case CUDA_R_64F: GEMM(cblas_dgemm, p->alpha.twice, p->beta.twice); break;
        case CUDA_C_32F: GEMM(cblas_cgemm, &p->alpha, &p->beta); break;
        default: GEMM(cblas_zgemm, &p->alpha, &p->beta);
        }
    }
}

// The extents are those after the matrix's operation.
static bool is_valid(const Product *p, Matrix matrix, long long rows, long long columns) {
    long long height = matrix.op ? columns : rows, width = matrix.op ? rows : columns;
    if (matrix.op > CUBLAS_OP_C || height < 0 || width < 0 || matrix.leading < 1 ||
        matrix.leading < height || (size_t)matrix.data % p->size) {
        return false;
    }
    size_t bytes = (size_t)((width - 1) * matrix.leading + height) * p->size;
    return !height || !width || !p->count ||
           (standin_is_device_memory(matrix.data, bytes) &&
            standin_is_device_memory(matrix.data + (p->count - 1) * matrix.step * p->size, bytes));
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t op_a,
                                          cublasOperation_t op_b, int m, int n, int k,
                                          const void *alpha, const void *a, cudaDataType a_type,
                                          int a_leading, long long a_step, const void *b,
                                          cudaDataType b_type, int b_leading, long long b_step,
                                          const void *beta, void *c, cudaDataType type,
                                          int c_leading, long long c_step, int count,
                                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
    STANDIN_ENTER();
    bool single = type == CUDA_R_32F || type == CUDA_C_32F;
    bool twice = type == CUDA_R_64F || type == CUDA_C_64F;
    if (a_type != type || b_type != type || !(single || twice) ||
        compute != (single ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F)) {
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    int size = (single ? 4 : 8) * (type == CUDA_C_32F || type == CUDA_C_64F ? 2 : 1);
    Product p = {type, size, m, n, k, count};
    p.a = (Matrix){(char *)a, a_leading, a_step, op_a};
    p.b = (Matrix){(char *)b, b_leading, b_step, op_b};
    p.c = (Matrix){c, c_leading, c_step, CUBLAS_OP_N};
    if (((size_t)alpha | (size_t)beta) % (size_t)size || count < 0 || (count > 1 && !c_step) ||
        !is_valid(&p, p.a, m, k) || !is_valid(&p, p.b, k, n) || !is_valid(&p, p.c, m, n)) {
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    memcpy(&p.alpha, alpha, (size_t)size);
    memcpy(&p.beta, beta, (size_t)size);
    return cublas_defer(handle, multiply, &p, sizeof p);
}
