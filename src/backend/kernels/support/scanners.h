// Template: how a scan starts and combines values of TYPE. `reducer` is one of the first four
// Reducers. It is a value, so that a GPU compiles one kernel for a type.
#include "backend/kernels/support/operations.h"
#include "backend/kernels/support/reducers.h"

#ifdef DEVICE_CODE
enum { REDUCE_SUM, REDUCE_PRODUCT, REDUCE_MIN, REDUCE_MAX };
#endif

INLINE T NAME(scan_start)(int reducer) {
    PART start = reducer == REDUCE_PRODUCT;
    if (reducer == REDUCE_MIN) start = IDENTITY_MIN;
#if IS_COMPLEX
    return MAKE_COMPLEX(start, 0);
#else
    return reducer == REDUCE_MAX ? IDENTITY_MAX : start;
#endif
}

INLINE T NAME(scan_step)(int reducer, T a, T b) {
    if (reducer == REDUCE_SUM) return NAME(ADD)(a, b);
    if (reducer == REDUCE_PRODUCT) return NAME(MULTIPLY)(a, b);
#if IS_COMPLEX
    // Squares are much cheaper than magnitudes, and will do where they clearly differ.
    PART old = a.real * a.real + a.imag * a.imag, next = b.real * b.real + b.imag * b.imag;
    if (!(MATH(fabs)(old - next) > (old + next) * 0x1p-20F + 0x1p-120F)) {
        old = MATH(hypot)(a.real, a.imag);
        next = MATH(hypot)(b.real, b.imag);
    }
    return (reducer == REDUCE_MIN ? next < old : next > old) ? b : a;
#else
    return reducer == REDUCE_MIN ? COMBINE_MIN(TYPE, a, b) : COMBINE_MAX(TYPE, a, b);
#endif
}
