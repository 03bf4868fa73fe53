// Filters a strip at each point. Each row is combined once, for the three windows that hold it.
// Types: u8 u32 u64 f32 f64
#include "backend/cpu/kernels/read_strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return in_strips(launch, LONG_STRIP); }

#else

OVERRIDE_ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP), at = packed_offset(p->in.dims, first, y, z, w);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->in.dims.n[0]);
    T spare[3][STRIP_OF(LONG_STRIP) + 4];
    NAME(Neighbours)
    near = NAME(read_neighbours)(spare, in + OFFSET(p->in.strides, 0, 0, z, w), &p->in,
                                 OUTSIDE_MIRROR, first, y, count);
    const T *left = near.left, *middle = near.middle, *right = near.right;
    SLOPE sum[STRIP_OF(LONG_STRIP) + 2], step[STRIP_OF(LONG_STRIP) + 2];
    EACH_LANE (k, count + 2) {
        sum[k] = ((SLOPE)left[k] + right[k]) + 2 * (SLOPE)middle[k];
        step[k] = (SLOPE)right[k] - left[k];
    }
    if (!dy) {
        EACH_LANE (k, count) dx[at + k] = (sum[k] + sum[k + 2]) + 2 * sum[k + 1];
        return;
    }
    EACH_LANE (k, count) {
        dx[at + k] = sum[k + 2] - sum[k];
        dy[at + k] = (step[k] + step[k + 2]) + 2 * step[k + 1];
    }
}

#endif
