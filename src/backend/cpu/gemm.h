// The CPU's kernels for products, as the factorisations use them.
#pragma once

#include "backend/host/blas.h"

// Null for the baseline instruction set, whose kernels OpenBLAS's beat.
const BlasOverrides *cpu_blas_overrides(void);
