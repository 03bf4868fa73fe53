// The routines of lapack.h on a whole batch at once. `infos` has an int for each matrix.
#pragma once

#include "backend/cuda/cublas.h"
#include "backend/cuda/cusolver.h"
#include "backend/cuda/launch.h"

// Whether the job has such a routine, and enough matrices to repay it.
bool is_batched(const LapackJob *job);

// Where each matrix of an operand lies.
Addresses addresses_of(const Array *a);

// `table` starts with the addresses_of(job->a).
void batched_lu(Call *call, const LapackJob *job, const Buffer *table, const Buffer *infos);

// Any other routine. SVD and eigh leave a matrix as it was if its info is not 0.
void batched_lapack(Call *call, const LapackJob *job, Buffer *infos);
