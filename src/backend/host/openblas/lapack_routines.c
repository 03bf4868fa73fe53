// The table of LAPACK routines.
#include "backend/host/openblas/lapack_routines.h"

const LapackRoutines libaf_lapack = {LAPACK_ROUTINES(ROUTINE_ADDRESS)};
