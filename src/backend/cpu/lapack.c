// Dense factorisations, on the arrays' own memory.
#include "backend/host/lapack.h"

#include "backend/cpu/gemm.h"
#include "backend/cpu/scratch.h"

bool backend_has_lapack(void) { return host_has_lapack; }

int backend_lapack(Call *call, const LapackJob *job) {
    HostMatrices matrices = {matrix_address(job->a, 0), matrix_address(job->vector, 0),
                             matrix_address(job->b, 0), matrix_address(job->c, 0)};
    return host_lapack(call, job, matrices, cpu_blas_overrides(), aligned_workspace);
}
