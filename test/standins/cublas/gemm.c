// The stand-in cuBLAS's matrix products, on the host's BLAS.
#include "cublas/handle.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const void *data;
    cudaDataType type;
    int leading;
    long long step;
    cublasOperation_t op;
    int rows, columns; // as it is stored
} Matrix;

typedef struct {
    int m, n, k, count;
    Matrix a, b, c;
    bool is_tabled, sums_in_half;
    Factor alpha, beta;
} Product;

static float from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? ldexpf((float)(fraction + 1024), exponent - 25)
                                : ldexpf((float)fraction, -24);
    return bits >> 15 ? -size : size;
}

static uint16_t to_half(float value) {
    int sign = signbit(value) ? 0x8000 : 0;
    if (!(fabsf(value) < 65520)) return sign | (isnan(value) ? 0x7E00 : 0x7C00);
    int exponent = fabsf(value) < 0x1p-14F ? -14 : ilogbf(value);
    return sign | (((exponent + 14) << 10) + (int)rintf(ldexpf(fabsf(value), 10 - exponent)));
}

// A matrix of f16 or f32 as f32, with its leading dimension kept.
static float *widened(const Matrix *x, const void *data) {
    size_t count = (size_t)(x->columns - 1) * x->leading + x->rows;
    float *wide = malloc(count * sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = x->type == CUDA_R_16F ? from_half(((uint16_t *)data)[i]) : ((float *)data)[i];
    return wide;
}

#define GEMM(routine, k, alpha, a_data, b_data, beta, c_data)                                      \
    routine(CblasColMajor, host_op(p->a.op), host_op(p->b.op), p->m, p->n, k, alpha, a_data,       \
            p->a.leading, b_data, p->b.leading, beta, c_data, p->c.leading)

// Unless the math mode forbids it, the first half of the terms is rounded to f16 on its own.
static void multiply_halves(const Product *p, const void *a_data, const void *b_data,
                            void *c_data) {
    float *a = widened(&p->a, a_data), *b = widened(&p->b, b_data), *c = widened(&p->c, c_data);
    int early = p->sums_in_half && p->c.type == CUDA_R_16F ? p->k / 2 : 0;
    size_t count = (size_t)(p->n - 1) * p->c.leading + p->m;
    if (early) GEMM(cblas_sgemm, early, p->alpha.single, a, b, p->beta.single, c);
    for (size_t i = 0; i < count && early; i++) c[i] = from_half(to_half(c[i]));
    GEMM(cblas_sgemm, p->k - early, p->alpha.single,
         a + (size_t)early * (p->a.op ? 1 : p->a.leading),
         b + (size_t)early * (p->b.op ? p->b.leading : 1), early ? 1 : p->beta.single, c);
    for (size_t i = 0; i < count; i++) {
        if (i % p->c.leading >= (size_t)p->m) continue;
        if (p->c.type == CUDA_R_16F) ((uint16_t *)c_data)[i] = to_half(c[i]);
        else ((float *)c_data)[i] = c[i];
    }
    free(a), free(b), free(c);
}

// An address in a table must be as aligned as the terms, or the leading dimension, allow.
static void *matrix_at(const Product *p, const Matrix *x, int i) {
    if (!p->is_tabled) return (char *)x->data + i * x->step * (long long)size_of(x->type);
    void *matrix = from_table(x->data, i, x->type, x->rows, x->columns, x->leading);
    for (size_t bytes = 2; bytes <= 16; bytes *= 2) {
        bool is_assumed =
            p->k * size_of(x->type) % bytes == 0 || x->leading * size_of(x->type) % bytes == 0;
        if (is_assumed && (size_t)matrix % bytes) raise(SIGILL);
    }
    return matrix;
}

static void multiply(void *arguments) {
    const Product *p = arguments;
    for (int i = 0; i < p->count; i++) {
        void *a = matrix_at(p, &p->a, i), *b = matrix_at(p, &p->b, i), *c = matrix_at(p, &p->c, i);
        switch (p->a.type) {
        case CUDA_R_16F: multiply_halves(p, a, b, c); break;
        case CUDA_R_32F: GEMM(cblas_sgemm, p->k, p->alpha.single, a, b, p->beta.single, c); break;
        case CUDA_R_64F: GEMM(cblas_dgemm, p->k, p->alpha.twice, a, b, p->beta.twice, c); break;
        case CUDA_C_32F: GEMM(cblas_cgemm, p->k, &p->alpha, a, b, &p->beta, c); break;
        default: GEMM(cblas_zgemm, p->k, &p->alpha, a, b, &p->beta, c);
        }
    }
}

// Fills in the extents, from those after the matrix's operation.
static bool is_valid(const Product *p, Matrix *x, int rows, int columns) {
    x->rows = x->op ? columns : rows;
    x->columns = x->op ? rows : columns;
    if (x->op > CUBLAS_OP_C || x->leading < x->rows || p->count < 1) return false;
    if (p->is_tabled) return holds(x->data, CUDA_R_64F, p->count, 1, p->count);
    return holds(x->data, x->type, x->rows, x->columns, x->leading) &&
           holds(matrix_at(p, x, p->count - 1), x->type, x->rows, x->columns, x->leading);
}

static cublasStatus_t queue(cublasHandle_t handle, Product p, const void *alpha, const void *beta,
                            cublasComputeType_t compute) {
    cudaDataType type = p.a.type == CUDA_R_16F ? CUDA_R_32F : p.a.type;
    if (p.b.type != p.a.type || (p.c.type != p.a.type && p.c.type != type) ||
        compute != (part_of(type) == CUDA_R_32F ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F)) {
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    bool results_overlap =
        !p.is_tabled && p.count > 1 && p.c.step < (long long)p.c.leading * (p.n - 1) + p.m;
    if (((size_t)alpha | (size_t)beta) % size_of(type) || results_overlap ||
        !is_valid(&p, &p.a, p.m, p.k) || !is_valid(&p, &p.b, p.k, p.n) ||
        !is_valid(&p, &p.c, p.m, p.n)) {
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    p.sums_in_half = !(handle->mode & CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    memcpy(&p.alpha, alpha, size_of(type));
    memcpy(&p.beta, beta, size_of(type));
    return cublas_defer(handle, multiply, &p, sizeof p);
}

cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void *alpha, const void *a, cudaDataType a_type, int lda, long long a_step, const void *b,
    cudaDataType b_type, int ldb, long long b_step, const void *beta, void *c, cudaDataType c_type,
    int ldc, long long c_step, int count, cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
    STANDIN_ENTER();
    Product p = {m, n, k, count};
    p.a = (Matrix){a, a_type, lda, a_step, op_a};
    p.b = (Matrix){b, b_type, ldb, b_step, op_b};
    p.c = (Matrix){c, c_type, ldc, c_step};
    return queue(handle, p, alpha, beta, compute);
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t op_a,
                                   cublasOperation_t op_b, int m, int n, int k, const void *alpha,
                                   const void *const a[], cudaDataType a_type, int lda,
                                   const void *const b[], cudaDataType b_type, int ldb,
                                   const void *beta, void *const c[], cudaDataType c_type, int ldc,
                                   int count, cublasComputeType_t compute,
                                   cublasGemmAlgo_t algorithm) {
    STANDIN_ENTER();
    Product p = {m, n, k, count, .is_tabled = true};
    p.a = (Matrix){a, a_type, lda, 0, op_a};
    p.b = (Matrix){b, b_type, ldb, 0, op_b};
    p.c = (Matrix){c, c_type, ldc};
    return queue(handle, p, alpha, beta, compute);
}
