// A LapackJob on host memory.
#pragma once

#include "backend/host/blas.h"
#include "backend/interface/lapack.h"

extern const bool host_has_lapack;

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

// backend_lapack for a GPU backend: host_lapack on copies of the operands. Not for triangular
// solves.
int staged_lapack(Call *call, const LapackJob *job);
