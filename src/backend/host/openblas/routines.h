// The routines of OpenBLAS and LAPACKE that libaf calls, in libafblas's tables. Their
// own names are hidden, so that no other library's can take their place.
#pragma once

#include <af/defines.h>
#include <cblas.h>

#define EXPORTED __attribute__((visibility("default")))

// For lists of routines, which make a table's type and then its value.
#define EACH_PRECISION(each, before, after)                                                        \
    each(before##s##after) each(before##d##after) each(before##c##after) each(before##z##after)
#define ROUTINE_MEMBER(name) __typeof__(name) *name;
#define ROUTINE_ADDRESS(name) name,

#define BLAS_ROUTINES(each)                                                                        \
    EACH_PRECISION(each, cblas_, gemm)                                                             \
    EACH_PRECISION(each, cblas_, gemv)                                                             \
    EACH_PRECISION(each, cblas_, trsm)                                                             \
    EACH_PRECISION(each, cblas_, trsv)                                                             \
    each(cblas_ssymv) each(cblas_dsymv) each(cblas_chemv) each(cblas_zhemv)

typedef struct {
    BLAS_ROUTINES(ROUTINE_MEMBER)
} BlasRoutines;

EXPORTED extern const BlasRoutines libaf_blas;

static inline CBLAS_TRANSPOSE cblas_op(af_mat_prop op) {
    return op == AF_MAT_CTRANS ? CblasConjTrans : op ? CblasTrans : CblasNoTrans;
}

// What OpenBLAS maps for each thread that is inside it.
#ifdef __powerpc64__
#define BLAS_BUFFER_BYTES ((size_t)257 << 20)
#else
#define BLAS_BUFFER_BYTES ((size_t)129 << 20)
#endif

// No routine may be called until this has given true: none of them can report a lack of memory.
EXPORTED bool libaf_blas_secure(void);
