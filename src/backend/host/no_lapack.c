// Takes the place of lapack.c in a build without LAPACKE.
#include "backend/host/lapack.h"

bool backend_has_lapack(void) { return false; }

HostWorkspace host_lapack_workspace(Call *call, const LapackJob *job) {
    call_fail(call, AF_ERR_NOT_CONFIGURED, "this needs LAPACKE, and libaf was built without it");
    return (HostWorkspace){0};
}

int host_lapack(const LapackJob *job, HostMatrices matrices, HostWorkspace sizes, void *workspace) {
    return 0;
}
