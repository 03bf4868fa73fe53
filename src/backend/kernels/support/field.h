// Template: what linear algebra needs of a real or complex TYPE, besides operations.h.
#include "backend/kernels/support/operations.h"

INLINE T NAME(from_real)(PART value) {
#if IS_COMPLEX
    return MAKE_COMPLEX(value, 0);
#else
    return value;
#endif
}

INLINE PART NAME(real_of)(T a) {
#if IS_COMPLEX
    return a.real;
#else
    return a;
#endif
}

INLINE T NAME(conjugated)(T a) {
#if IS_COMPLEX
    a.imag = -a.imag;
#endif
    return a;
}

// Within a factor of the square root of 2 of the magnitude, and what LAPACK picks pivots by.
INLINE PART NAME(rough_magnitude)(T a) {
#if IS_COMPLEX
    return MATH(fabs)(a.real) + MATH(fabs)(a.imag);
#else
    return MATH(fabs)(a);
#endif
}

INLINE T NAME(plus_product)(T sum, T a, T b) { return NAME(ADD)(sum, NAME(MULTIPLY)(a, b)); }

INLINE T NAME(minus_product)(T sum, T a, T b) { return NAME(SUBTRACT)(sum, NAME(MULTIPLY)(a, b)); }
