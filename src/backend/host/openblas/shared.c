// Takes the place of runtime.c and diversion.c where OpenBLAS is the system's shared library.
#include <sys/mman.h>

#include "backend/host/openblas/diversion.h"

// There is no telling whether it has a buffer to spare, so there must be room for another.
bool libaf_blas_secure(void) {
    void *room = mmap(NULL, BLAS_BUFFER_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, BLAS_BUFFER_BYTES) == 0;
}

void libaf_lapack_divert(const Diversion *diversion) {}
