/**
 * @file
 * Complex elements.
 */
#include <af/cxx.h>

#ifndef AF_COMPLEX_H
#define AF_COMPLEX_H

#ifdef AF_CXX
namespace af {
#endif

/** An element of a c32 array. */
typedef struct af_cfloat {
    float real; /**< The real part. */
    float imag; /**< The imaginary part. */
#ifdef AF_CXX
    constexpr af_cfloat(float x = 0, float y = 0) : real(x), imag(y) {}
#endif
} af_cfloat;

/** An element of a c64 array. */
typedef struct af_cdouble {
    double real; /**< The real part. */
    double imag; /**< The imaginary part. */
#ifdef AF_CXX
    constexpr af_cdouble(double x = 0, double y = 0) : real(x), imag(y) {}
#endif
} af_cdouble;

#ifdef AF_CXX
} // namespace af

using af::af_cdouble;
using af::af_cfloat;
#endif

#endif
