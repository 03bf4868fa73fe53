// One element of a batched matrix product, for integers and for small matrices.
// Types: f32 f64 c32 c64 u32 u64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    Shape a_strides, b_strides, c_strides; // of op(a) and op(b)
    dim_t terms;
    uint64_t factors[4]; // the bytes of alpha, and from the third those of beta
    int32_t conjugate_a, conjugate_b, has_beta;
} ProductParameters;

KERNEL(product);

#else

#include "backend/kernels/support/operations.h"

#define PARAMETERS ProductParameters
#define BUFFERS(X) X(T, c) X(const T, a) X(const T, b)

INLINE T NAME(factor)(uint64_t first, uint64_t second) {
    union {
        uint64_t words[2];
        T value;
    } both = {{first, second}};
    return both.value;
}

ELEMENT {
    T sum = NAME(factor)(0, 0);
    for (dim_t k = 0; k < p->terms; k++) {
        T left = a[OFFSET(p->a_strides, x, k, z, w)], right = b[OFFSET(p->b_strides, k, y, z, w)];
#if IS_COMPLEX
        if (p->conjugate_a) left = NAME(CONJUGATE)(left);
        if (p->conjugate_b) right = NAME(CONJUGATE)(right);
#endif
        sum = NAME(ADD)(sum, NAME(MULTIPLY)(left, right));
    }
    GLOBAL T *out = c + OFFSET(p->c_strides, x, y, z, w);
    sum = NAME(MULTIPLY)(NAME(factor)(p->factors[0], p->factors[1]), sum);
    *out = p->has_beta
               ? NAME(ADD)(sum, NAME(MULTIPLY)(NAME(factor)(p->factors[2], p->factors[3]), *out))
               : sum;
}

#endif
