// Copies between a plain array and the places that lists of positions pick in another: out of
// those places to index, and into them to assign.
// Types: u8 u16 u32 u64 c64
#include "backend/kernels/support/copy_run.h"
#include "backend/kernels/support/element.h"

#ifndef TYPE

typedef enum { LIST_NONE, LIST_S32, LIST_U32, LIST_S64 } ListType;

typedef struct {
    Shape plain_strides, picked_strides;
    Shape extents;       // of the picked array
    dim_t width, run;    // the points along dimension 0 share `width` elements, `run` to a point
    dim_t height, total; // the points along dimension 1, and all the elements that move
    int32_t lists[4];    // each a ListType
    int32_t scatter;
} GatherParameters;

#ifdef DEVICE_CODE
#define USUALLY(condition) (condition)
#else
#define USUALLY(condition) __builtin_expect(condition, 1)
#endif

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

INLINE void NAME(move)(GLOBAL T *plain, GLOBAL T *picked, GLOBAL const uint32_t *xs, int type,
                       const PARAMETERS *p, dim_t begin, dim_t end) {
    dim_t extent = p->extents.n[0], stride = p->picked_strides.n[0], step = p->plain_strides.n[0];
    if (p->scatter) {
        for (dim_t k = begin; k < end; k++) {
            picked[list_position(xs, type, k, extent) * stride] = plain[k * step];
        }
        return;
    }
    if (stride == 1) {
#ifndef DEVICE_CODE
#pragma GCC unroll 4
#endif
        for (dim_t k = begin; k < end; k++) plain[k] = picked[list_position(xs, type, k, extent)];
        return;
    }
    for (dim_t k = begin; k < end; k++) {
        plain[k] = picked[list_position(xs, type, k, extent) * stride];
    }
}

ELEMENT {
    dim_t begin = x * p->run, end = begin + p->run < p->width ? begin + p->run : p->width;
    plain += OFFSET(p->plain_strides, 0, y, z, w);
    picked += OFFSET(p->picked_strides, 0, 0, list_position(zs, p->lists[2], z, p->extents.n[2]),
                     list_position(ws, p->lists[3], w, p->extents.n[3]));
#ifndef DEVICE_CODE
    if (p->lists[1] && y + 16 < p->height) {
        dim_t ahead = list_position(ys, p->lists[1], y + 16, p->extents.n[1]);
        __builtin_prefetch(picked + ahead * p->picked_strides.n[1]);
    }
#endif
    picked += list_position(ys, p->lists[1], y, p->extents.n[1]) * p->picked_strides.n[1];
#ifdef DEVICE_CODE
    NAME(move)(plain, picked, xs, p->lists[0], p, begin, end);
#else
    // The shorter its loop, the more reads a processor has under way at once.
    if (p->lists[0] == LIST_S32) NAME(move)(plain, picked, xs, LIST_S32, p, begin, end);
    else if (p->lists[0] == LIST_U32) NAME(move)(plain, picked, xs, LIST_U32, p, begin, end);
    else if (p->lists[0] == LIST_S64) NAME(move)(plain, picked, xs, LIST_S64, p, begin, end);
    else if (end - begin < 16 || p->plain_strides.n[0] != 1 || p->picked_strides.n[0] != 1) {
        NAME(move)(plain, picked, xs, LIST_NONE, p, begin, end);
    } else {
        T *to = p->scatter ? picked : plain, *from = p->scatter ? plain : picked;
        NAME(copy_run)(to + begin, from + begin, end - begin, p->total);
    }
#endif
}

#endif
