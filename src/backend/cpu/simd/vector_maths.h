// Tells GCC which maths functions glibc's libmvec has in vector form, for the kernels' own calls.
// glibc's own headers say so only under -ffast-math. Clang is told by an option.
#pragma once

#include <math.h>

#if defined(HAVE_LIBMVEC) && !defined(__clang__)
#define VECTORISED(name, ...)                                                                      \
    __attribute__((simd("notinbranch"))) double name(__VA_ARGS__(double));                         \
    __attribute__((simd("notinbranch"))) float name##f(__VA_ARGS__(float));
#define ONE(type) type
#define TWO(type) type, type

// clang-format off
VECTORISED(exp, ONE) VECTORISED(exp2, ONE) VECTORISED(expm1, ONE) VECTORISED(cbrt, ONE)
VECTORISED(log, ONE) VECTORISED(log2, ONE) VECTORISED(log10, ONE) VECTORISED(log1p, ONE)
VECTORISED(sin, ONE) VECTORISED(cos, ONE) VECTORISED(tan, ONE)
VECTORISED(asin, ONE) VECTORISED(acos, ONE) VECTORISED(atan, ONE)
VECTORISED(sinh, ONE) VECTORISED(cosh, ONE) VECTORISED(tanh, ONE)
VECTORISED(asinh, ONE) VECTORISED(acosh, ONE) VECTORISED(atanh, ONE)
VECTORISED(erf, ONE) VECTORISED(erfc, ONE)
VECTORISED(pow, TWO) VECTORISED(atan2, TWO) VECTORISED(hypot, TWO)
// clang-format on
#endif
