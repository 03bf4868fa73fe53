// Matrix products with cuBLAS.
#include <limits.h>

#include "backend/cuda/cublas.h"
#include "backend/cuda/vendor.h"
#include "base/type.h"

static struct { VENDOR_POINTER(cublasGemmStridedBatchedEx); } cublas;

static cublasOperation_t blas_op(af_mat_prop op) {
    return op == AF_MAT_TRANS ? CUBLAS_OP_T : op == AF_MAT_CTRANS ? CUBLAS_OP_C : CUBLAS_OP_N;
}

// The matrices from (z, w) on, `count` of them along dimension 2.
static void multiply(Call *call, cublasHandle_t handle, const Gemm *g, dim_t z, dim_t w,
                     int count) {
    cudaDataType type = g->type == f32   ? CUDA_R_32F
                        : g->type == f64 ? CUDA_R_64F
                        : g->type == c32 ? CUDA_C_32F
                                         : CUDA_C_64F;
    // cuBLAS reads these as its own complex type, which is aligned more strictly than ours.
    _Alignas(16) const Scalar factors[] = {g->alpha, g->beta};
#define MATRIX(m)                                                                                  \
    (char *)(m).buffer->memory +                                                                   \
        ((m).offset + z * (m).strides.n[2] + w * (m).strides.n[3]) * type_size(g->type),           \
        type, (int)(m).strides.n[1], (m).strides.n[2]
    CUBLAS(call, cublas, cublasGemmStridedBatchedEx, handle, blas_op(g->op_a), blas_op(g->op_b),
           (int)g->m, (int)g->n, (int)g->k, &factors[0], MATRIX(g->a), MATRIX(g->b), &factors[1],
           MATRIX(g->c), count, type_is_double(g->type) ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
           CUBLAS_GEMM_DEFAULT);
}

void backend_gemm(Call *call, const Gemm *gemm) {
    cublasHandle_t handle = cublas_enter(call);
    if (!handle) return;
    VENDOR_LOAD(call, "cublas", CUBLAS_VER_MAJOR,
                VENDOR_FUNCTION(cublas, cublasGemmStridedBatchedEx));
    for (dim_t w = 0; w < gemm->batches[1]; w++) {
        for (dim_t z = 0; z < gemm->batches[0] && !call->error; z += INT_MAX) {
            multiply(call, handle, gemm, z, w, (int)MINIMUM(gemm->batches[0] - z, INT_MAX));
        }
    }
    cublas_leave(call);
}
