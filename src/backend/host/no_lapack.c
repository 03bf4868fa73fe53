// Takes the place of lapack.c in a build without LAPACKE.
#include "backend/host/lapack.h"

const bool host_has_lapack = false;

int host_lapack(Call *call, const LapackJob *job, HostMatrices matrices,
                const BlasOverrides *overrides, HostAllocator *allocate) {
    call_fail(call, AF_ERR_NOT_CONFIGURED, "this needs LAPACKE, and libaf was built without it");
    return 0;
}
