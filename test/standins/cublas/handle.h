// The stand-in cuBLAS's handle.
#pragma once

#include <cublas_v2.h>

#include "standin.h"

struct cublasContext {
    int device;
    CUstream stream;
    CUdeviceptr workspace;
};

// standin_defer on the handle's stream. The handle's device must be current.
cublasStatus_t cublas_defer(cublasHandle_t handle, void (*work)(void *arguments),
                            const void *arguments, size_t bytes);
