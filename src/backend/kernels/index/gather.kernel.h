// Copies between a plain array and the places that lists of positions pick in another: out of
// those places to index, and into them to assign.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/index/list.h"

#ifndef TYPE

typedef struct {
    Shape plain_strides, picked_strides;
    Shape dims, extents; // of the range, and of the picked array
    int32_t lists[4];    // each a ListType
    int32_t scatter;
} GatherParameters;

KERNEL(gather);

#else

#define PARAMETERS GatherParameters
#define BUFFERS(X)                                                                                 \
    X(T, plain)                                                                                    \
    X(T, picked)                                                                                   \
    X(const uint32_t, xs) X(const uint32_t, ys) X(const uint32_t, zs) X(const uint32_t, ws)

ELEMENT {
    plain += OFFSET(p->plain_strides, x, y, z, w);
    picked += OFFSET(p->picked_strides, list_position(xs, p->lists[0], x, p->extents.n[0]),
                     list_position(ys, p->lists[1], y, p->extents.n[1]),
                     list_position(zs, p->lists[2], z, p->extents.n[2]),
                     list_position(ws, p->lists[3], w, p->extents.n[3]));
    if (p->scatter) *picked = *plain;
    else *plain = *picked;
}

#endif
