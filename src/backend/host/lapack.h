// A LapackJob on host memory, for the CPU and OpenCL backends.
#pragma once

#include "backend/host/blas.h"
#include "backend/interface/lapack.h"

// Where the first matrix of each operand lies. The last has the spare column that LapackJob
// describes.
typedef struct {
    void *a, *vector, *b, *c;
} HostMatrices;

// Host memory that is aligned to 64 bytes, until the call ends; null on failure.
typedef void *HostAllocator(Call *call, size_t bytes);

// Does the job over the pool, and gives its result as backend_lapack does. If it fails, it has
// changed nothing. `overrides` may be null.
int host_lapack(Call *call, const LapackJob *job, HostMatrices matrices,
                const BlasOverrides *overrides, HostAllocator *allocate);
