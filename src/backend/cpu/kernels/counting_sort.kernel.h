// Sorts one line of bytes by counting them, and writes `count` from the one of rank `first`.
// Types: u8
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef struct {
    dim_t length, first, count;
    int32_t flips; // the bits whose inversion puts the bytes in order
} CountingSortParameters;

KERNEL(counting_sort);

#else

#define PARAMETERS CountingSortParameters
#define BUFFERS(X) X(T, out) X(const T, in)

ELEMENT {
    dim_t counts[2][256] = {{0}}, k = 0; // two, so that a run does not wait on one counter
    in += i * p->length;
    for (; k + 1 < p->length; k += 2) counts[0][in[k]]++, counts[1][in[k + 1]]++;
    if (k < p->length) counts[0][in[k]]++;
    out += i * p->count;
    dim_t done = 0, end = -p->first, count = p->count;
    for (int place = 0; place < 256; place++) {
        T value = (T)(place ^ p->flips);
        end += counts[0][value] + counts[1][value];
        for (dim_t stop = end < count ? end : count; done < stop; done++) out[done] = value;
    }
}

#endif
