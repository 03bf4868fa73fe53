// A LapackJob on host memory, for the CPU and OpenCL backends.
#pragma once

#include "backend/interface/lapack.h"

// Where one matrix of each operand lies, with the spare column that LapackJob describes.
typedef struct {
    void *a, *vector, *b, *c;
} HostMatrices;

// What one thread needs besides the operands: LAPACK's work, rwork and iwork, in that order.
typedef struct {
    int elements, reals, integers;
    size_t bytes; // of all three; a multiple of 64
} HostWorkspace;

// Fails the call where LAPACK's 32-bit sizes cannot describe the job.
HostWorkspace host_lapack_workspace(Call *call, const LapackJob *job);

// Does the job for one matrix, and gives its result as backend_lapack does.
int host_lapack(const LapackJob *job, HostMatrices matrices, HostWorkspace sizes, void *workspace);
