// Moves a run of elements along dimension 0 at each point.
// Types: u8 u16 u32 u64 c64
#include "backend/cpu/launch.h"
#include "backend/cpu/simd/moves.h"
#include "backend/cpu/simd/vector.h"

#ifndef TYPE

enum { GATHER_RUN = 8192 };

OVERRIDE_LAUNCH {
    launch->grain /= launch->range.n[0];
    in_runs(launch, 0, GATHER_RUN);
    launch->grain *= launch->range.n[0];
    launch->cost += 4;
    return true;
}

#else

// `total` is the number of elements that the whole launch writes. On some processors memcpy is
// several times slower than this loop where the two addresses are almost aligned alike.
INLINE void NAME(copy_run)(T *to, const T *from, dim_t count, dim_t total) {
    size_t bytes = (size_t)count * sizeof(T), last = bytes - VECTOR_BYTES;
    if (bytes >= 4096 && (size_t)total * sizeof(T) >= STREAM_BYTES) {
        ISA_NAME(moves).stream(to, from, bytes);
        ISA_NAME(moves).fence();
    } else if (bytes >= VECTOR_BYTES) {
        *(AnyVector *)to = *(const AnyVector *)from;
        for (size_t k = -(uintptr_t)to % VECTOR_BYTES; k < last; k += VECTOR_BYTES) {
            *(AnyVector *)((char *)to + k) = *(const AnyVector *)((const char *)from + k);
        }
        *(AnyVector *)((char *)to + last) = *(const AnyVector *)((const char *)from + last);
    } else {
        for (dim_t k = 0; k < count; k++) to[k] = from[k];
    }
}

INLINE void NAME(move)(T *plain, T *picked, const uint32_t *xs, int type, const PARAMETERS *p,
                       dim_t begin, dim_t end) {
    dim_t extent = p->extents.n[0], stride = p->picked_strides.n[0], step = p->plain_strides.n[0];
    if (p->scatter) {
        for (dim_t k = begin; k < end; k++) {
            picked[list_position(xs, type, k, extent) * stride] = plain[k * step];
        }
        return;
    }
    if (stride == 1) {
#pragma GCC unroll 4
        for (dim_t k = begin; k < end; k++) plain[k] = picked[list_position(xs, type, k, extent)];
        return;
    }
    for (dim_t k = begin; k < end; k++) {
        plain[k] = picked[list_position(xs, type, k, extent) * stride];
    }
}

OVERRIDE_ELEMENT {
    dim_t begin = x * GATHER_RUN, end = MINIMUM(begin + GATHER_RUN, p->dims.n[0]);
    plain += OFFSET(p->plain_strides, 0, y, z, w);
    picked += OFFSET(p->picked_strides, 0, 0, list_position(zs, p->lists[2], z, p->extents.n[2]),
                     list_position(ws, p->lists[3], w, p->extents.n[3]));
    if (p->lists[1] && y + 16 < p->dims.n[1]) {
        dim_t ahead = list_position(ys, p->lists[1], y + 16, p->extents.n[1]);
        __builtin_prefetch(picked + ahead * p->picked_strides.n[1]);
    }
    picked += list_position(ys, p->lists[1], y, p->extents.n[1]) * p->picked_strides.n[1];
    // The shorter its loop, the more reads a processor has under way at once.
    if (p->lists[0] == LIST_S32) NAME(move)(plain, picked, xs, LIST_S32, p, begin, end);
    else if (p->lists[0] == LIST_U32) NAME(move)(plain, picked, xs, LIST_U32, p, begin, end);
    else if (p->lists[0] == LIST_S64) NAME(move)(plain, picked, xs, LIST_S64, p, begin, end);
    else if (end - begin < 16 || p->plain_strides.n[0] != 1 || p->picked_strides.n[0] != 1) {
        NAME(move)(plain, picked, xs, LIST_NONE, p, begin, end);
    } else {
        T *to = p->scatter ? picked : plain, *from = p->scatter ? plain : picked;
        NAME(copy_run)(to + begin, from + begin, end - begin, shape_elements(p->dims));
    }
}

#endif
