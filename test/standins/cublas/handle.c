// The stand-in cuBLAS's handle, which like NVIDIA's holds some device memory.
#include "cublas/handle.h"

#include <stdlib.h>

enum { WORKSPACE_BYTES = 4 << 20 };

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    STANDIN_ENTER();
    CUdeviceptr workspace;
    CUresult result = cuMemAlloc(&workspace, WORKSPACE_BYTES);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) return CUBLAS_STATUS_ALLOC_FAILED;
    if (result) return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = malloc(sizeof **handle);
    **handle = (struct cublasContext){standin_current_device(), NULL, workspace};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    STANDIN_ENTER();
    CUresult result = cuMemFree(handle->workspace);
    free(handle);
    return result ? CUBLAS_STATUS_NOT_INITIALIZED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    STANDIN_ENTER();
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    STANDIN_ENTER();
    handle->mode = mode;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublas_defer(cublasHandle_t handle, void (*work)(void *arguments),
                            const void *arguments, size_t bytes) {
    bool queued = handle->device == standin_current_device() &&
                  standin_defer(handle->stream, work, arguments, bytes) == CUDA_SUCCESS;
    return queued ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

const char *cublasGetStatusName(cublasStatus_t status) {
#define CASE(name)                                                                                 \
    case CUBLAS_STATUS_##name: return "CUBLAS_STATUS_" #name;
    // clang-format off
    switch (status) {
    CASE(SUCCESS) CASE(NOT_INITIALIZED) CASE(ALLOC_FAILED) CASE(INVALID_VALUE) CASE(ARCH_MISMATCH)
    CASE(MAPPING_ERROR) CASE(EXECUTION_FAILED) CASE(INTERNAL_ERROR) CASE(NOT_SUPPORTED)
    default: return "<unknown>";
    }
    // clang-format on
}
