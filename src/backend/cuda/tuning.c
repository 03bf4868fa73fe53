// The CUDA backend's tuning figures.
#include "backend/interface/tuning.h"

#include "backend/gpu/driver.h"

const Tuning backend_tuning = {
    .plain_solve_side = 20,
    .batched_svd_side = 32, // gesvdjBatched's limit
    .half_products = true,
#include "backend/gpu/tuning.inc"
};
