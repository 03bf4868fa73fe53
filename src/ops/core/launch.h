// Running the per-element kernels of backend/kernels on arrays.
#pragma once

#include "backend/common/expression/expression.h"

// `cost` is roughly the simple operations that one point takes.
static inline Launch launch_of(const Kernel *kernel, af_dtype type, Shape range, dim_t cost) {
    return (Launch){.kernel = kernel, .type = type, .range = range, .cost = cost};
}

// Evaluates the arrays and passes them in the order of the kernel's BUFFERS, each as a pointer to
// its first element. Strides are the caller's business. Null and empty arrays give null pointers.
#define LAUNCH(call, launch, parameters, ...)                                                      \
    launch_kernel(call, launch, &(parameters), sizeof(parameters),                                 \
                  (Array *const[MAX_KERNEL_BUFFERS]){__VA_ARGS__},                                 \
                  (int)(sizeof((void *[]){__VA_ARGS__}) / sizeof(void *)))

void launch_kernel(Call *call, Launch launch, const void *parameters, size_t parameter_bytes,
                   Array *const *arrays, int count);
