// The OpenCL backend's tuning figures.
#include "backend/interface/tuning.h"

#include "backend/gpu/driver.h"

const Tuning backend_tuning = {
    // CLBlast takes many seconds to compile a solve, which smaller systems never win back.
    .plain_solve_side = 128,
#include "backend/gpu/tuning.inc"
};
