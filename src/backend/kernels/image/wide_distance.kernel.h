// The distance kernel, on the same layout, for integers whose total may not fit their type.
// It gives the total where that is below FAR_AWAY. Greater ones keep their order, to a float's
// precision, between there and the greatest u64.
// Types: s32 u32 s64 u64
#include "backend/kernels/support/element.h"

#ifndef TYPE

#define FAR_AWAY (~(uint64_t)0 << 32)

typedef struct {
    dim_t samples, features, block;
    int32_t squared;
} WideDistanceParameters;

KERNEL(wide_distance);

#else

#include "backend/kernels/support/half.h"

#define PARAMETERS WideDistanceParameters
#define BUFFERS(X) X(uint64_t, out) X(const T, samples) X(const T, queries)

ELEMENT {
    dim_t first = x < p->block ? 0 : x / p->block * p->block;
    samples += first * p->features + (x - first);
    queries += y * p->features;
    uint64_t total = 0, beyond = 0;
    float estimate = 0;
    for (dim_t feature = 0; feature < p->features; feature++) {
        T a = samples[feature * p->block], b = queries[feature];
        uint64_t gap = (WRAPPING)(a < b ? b : a) - (WRAPPING)(a < b ? a : b);
        uint64_t term = p->squared ? gap * gap : gap;
        float size = (float)gap * 0x1p-32F;
        total += term;
        beyond |= (total < term) | (p->squared ? gap >> 32 : 0);
        estimate += p->squared ? size * size : size;
    }
    out[i] = beyond || total >= FAR_AWAY ? FAR_AWAY + float_to_bits(estimate) : total;
}

#endif
