// The CUDA backend's tuning figures.
#include "backend/interface/tuning.h"

const Tuning backend_tuning = {
    .plain_solve_side = 20,
#include "backend/gpu/tuning.inc"
};
