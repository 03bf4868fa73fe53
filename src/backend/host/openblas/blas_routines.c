// The table of BLAS routines.
#include "backend/host/openblas/routines.h"

const BlasRoutines libaf_blas = {BLAS_ROUTINES(ROUTINE_ADDRESS)};
