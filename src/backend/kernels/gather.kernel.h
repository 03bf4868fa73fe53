// Copies between a plain array and the places that lists of positions pick in another: out of
// those places to index, and into them to assign.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/element.h"

#ifndef TYPE

typedef struct {
    Shape plain_strides, picked_strides;
    dim_t run;         // if not 0, a point on the CPU copies this many neighbours along dimension 0
    int32_t listed[4]; // whether the dimension has a list; without one, each position is its own
    int32_t scatter;
} GatherParameters;

KERNEL(gather);

#else

#define PARAMETERS GatherParameters
#define BUFFERS(X)                                                                                 \
    X(T, plain)                                                                                    \
    X(T, picked)                                                                                   \
    X(const int64_t, xs) X(const int64_t, ys) X(const int64_t, zs) X(const int64_t, ws)

ELEMENT {
    dim_t place = OFFSET(p->picked_strides, p->listed[0] ? xs[x] : x, p->listed[1] ? ys[y] : y,
                         p->listed[2] ? zs[z] : z, p->listed[3] ? ws[w] : w);
#ifndef DEVICE_CODE
    if (p->run) {
        __builtin_memcpy(plain + i * p->run, picked + place, (size_t)p->run * sizeof(T));
        return;
    }
#endif
    if (p->scatter) picked[place] = plain[OFFSET(p->plain_strides, x, y, z, w)];
    else plain[i] = picked[place];
}

#endif
