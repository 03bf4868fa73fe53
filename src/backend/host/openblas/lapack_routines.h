// LAPACKE by an af_dtype. The _work functions neither allocate nor print, given valid sizes.
#pragma once

#include <lapacke.h>

#include "backend/host/openblas/routines.h"
#include "base/type.h"

// clang-format off
#define LAPACK_ROUTINES(each)                                                                      \
    EACH_PRECISION(each, LAPACKE_, getf2_work)                                                     \
    EACH_PRECISION(each, LAPACKE_, potrf_work)                                                     \
    EACH_PRECISION(each, LAPACKE_, geqr2_work)                                                     \
    EACH_PRECISION(each, LAPACKE_, geev_work)                                                      \
    EACH_PRECISION(each, LAPACKE_, gesdd_work)                                                     \
    each(LAPACKE_sorgqr_work) each(LAPACKE_dorgqr_work)                                            \
    each(LAPACKE_cungqr_work) each(LAPACKE_zungqr_work)                                            \
    each(LAPACKE_ssyevd_work) each(LAPACKE_dsyevd_work)                                            \
    each(LAPACKE_cheevd_work) each(LAPACKE_zheevd_work)
// clang-format on

typedef struct {
    LAPACK_ROUTINES(ROUTINE_MEMBER)
} LapackRoutines;

EXPORTED extern const LapackRoutines libaf_lapack;

#define REAL(type, name, ...)                                                                      \
    ((type) == f32 ? libaf_lapack.LAPACKE_s##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)            \
                   : libaf_lapack.LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define COMPLEX(type, name, ...)                                                                   \
    ((type) == c32 ? libaf_lapack.LAPACKE_c##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)            \
                   : libaf_lapack.LAPACKE_z##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define EITHER(type, real_name, complex_name, ...)                                                 \
    (type_is(type, KIND_COMPLEX) ? COMPLEX(type, complex_name, __VA_ARGS__)                        \
                                 : REAL(type, real_name, __VA_ARGS__))
