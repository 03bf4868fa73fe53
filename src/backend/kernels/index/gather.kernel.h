// Copies between a plain array and the places that lists of positions pick in another: out of
// those places to index, and into them to assign.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef enum { LIST_NONE, LIST_S32, LIST_U32, LIST_S64 } ListType;

typedef struct {
    Shape plain_strides, picked_strides;
    Shape dims, extents; // of the range, and of the picked array
    int32_t lists[4];    // each a ListType
    int32_t scatter;
} GatherParameters;

// The k-th position of a list, folded back into the extent. Without a list, it is k.
INLINE dim_t list_position(GLOBAL const uint32_t *list, int type, dim_t k, dim_t extent) {
    if (type == LIST_NONE) return k;
    dim_t at = type == LIST_U32   ? (dim_t)list[k]
               : type == LIST_S32 ? (dim_t)(int32_t)list[k]
                                  : ((GLOBAL const int64_t *)list)[k];
    if (USUALLY((uint64_t)at < (uint64_t)extent)) return at;
    return at < 0 ? ~at % extent : extent - 1 - at % extent;
}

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
