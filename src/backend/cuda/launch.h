// Running the kernels in cuda/kernels, which go before and after the calls to NVIDIA's libraries.
// Include their headers first: they use names that the kernels take for macros.
#pragma once

#include "backend/cuda/kernels/addresses.kernel.h"
#include "backend/interface/lapack.h"

// The buffers are each {buffer, offset in bytes}, or a MATRIX_AT.
#define CUDA_LAUNCH(call, name, type, range, values, ...)                                          \
    do {                                                                                           \
        if ((call)->error) break;                                                                  \
        const struct {                                                                             \
            Buffer *buffer;                                                                        \
            size_t offset;                                                                         \
        } places_[] = {__VA_ARGS__};                                                               \
        backend_launch(call, &(Launch){&kernel_##name,                                             \
                                       type,                                                       \
                                       range,                                                      \
                                       .parameters = &(values),                                    \
                                       sizeof(values),                                             \
                                       COUNT_OF(places_),                                          \
                                       {__VA_ARGS__}});                                            \
    } while (0)

// One matrix of an operand of a LapackJob, which may be null.
#define MATRIX_AT(a, matrix)                                                                       \
    { (a) ? (a)->layout.buffer : NULL, (a) ? matrix_offset(a, matrix) : 0 }

// A workspace with `count` tables of inner * outer addresses each; null on failure. Making them on
// the device spares the host from waiting.
static inline Buffer *address_tables(Call *call, dim_t inner, dim_t outer, int count,
                                     const Addresses *of) {
    AddressesParameters parameters = {.tables = count, .length = inner * outer};
    for (int k = 0; k < count; k++) parameters.of[k] = of[k];
    Buffer *tables = buffer_workspace(call, (size_t)(count * inner * outer) * sizeof(void *));
    CUDA_LAUNCH(call, addresses, u64, shape_of(inner, outer, 1, 1), parameters, {tables});
    return call->error ? NULL : tables;
}
