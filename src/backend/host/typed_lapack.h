// LAPACKE by an af_dtype. The _work functions neither allocate nor print, given valid sizes.
#pragma once

#include <lapacke.h>

#include "base/type.h"

#define REAL(type, name, ...)                                                                      \
    ((type) == f32 ? LAPACKE_s##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                         \
                   : LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define COMPLEX(type, name, ...)                                                                   \
    ((type) == c32 ? LAPACKE_c##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                         \
                   : LAPACKE_z##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))
#define EITHER(type, real_name, complex_name, ...)                                                 \
    (type_is(type, KIND_COMPLEX) ? COMPLEX(type, complex_name, __VA_ARGS__)                        \
                                 : REAL(type, real_name, __VA_ARGS__))
