// Each device's cuBLAS handle. Further functions are loaded with vendor.h where they are used.
#pragma once

#include <cublas_v2.h>

#include "backend/cuda/device.h"

// The handle of call->device, on its stream, for this thread alone until cublas_leave. Null on
// failure, and then there is nothing to leave.
cublasHandle_t cublas_enter(Call *call);
void cublas_leave(Call *call);

void cublas_set_math_mode(Call *call, cublasMath_t mode);

// Whether a call that gave `status` is worth making again, now that cached memory has been freed.
bool cublas_should_retry(Call *call, cublasStatus_t status);

void cublas_check(Call *call, cublasStatus_t status, const char *what);

// Calls a function from a table, once more if it ran out of memory, and checks the result.
#define CUBLAS(call, table, function, ...)                                                         \
    do {                                                                                           \
        cublasStatus_t status_ = (table).function(__VA_ARGS__);                                    \
        if (cublas_should_retry(call, status_)) status_ = (table).function(__VA_ARGS__);           \
        cublas_check(call, status_, #function);                                                    \
    } while (0)

// The same for the one of cublasS<name> to cublasZ<name> that takes `type`.
#define CUBLAS_TYPED(call, table, type, name, ...)                                                 \
    do {                                                                                           \
        if ((type) == f32) CUBLAS(call, table, cublasS##name, __VA_ARGS__);                        \
        else if ((type) == f64) CUBLAS(call, table, cublasD##name, __VA_ARGS__);                   \
        else if ((type) == c32) CUBLAS(call, table, cublasC##name, __VA_ARGS__);                   \
        else CUBLAS(call, table, cublasZ##name, __VA_ARGS__);                                      \
    } while (0)
