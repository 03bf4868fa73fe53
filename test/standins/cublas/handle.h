// The stand-in cuBLAS's handle.
#pragma once

#include <cblas.h>

#include "maths.h"

struct cublasContext {
    int device;
    CUstream stream;
    CUdeviceptr workspace;
    cublasMath_t mode;
};

typedef union {
    float single;
    double twice, parts[2];
} Factor;

static inline enum CBLAS_TRANSPOSE host_op(cublasOperation_t op) {
    return op == CUBLAS_OP_N ? CblasNoTrans : op == CUBLAS_OP_T ? CblasTrans : CblasConjTrans;
}

// standin_defer on the handle's stream. The handle's device must be current.
cublasStatus_t cublas_defer(cublasHandle_t handle, void (*work)(void *arguments),
                            const void *arguments, size_t bytes);
