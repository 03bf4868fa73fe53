// Interpolation between two points, in a form that vectorises but for fetching them. Positions must
// lie side by side along dimension 0, which is sampled, and so must grid points along the first
// axis.
// Types: f32 f64
#include "backend/cpu/kernels/strip.h"
#include "backend/kernels/image/frame.h"

#ifndef TYPE

enum { INTERPOLATION_STRIP = 256 };

OVERRIDE_LAUNCH {
    const InterpolateParameters *p = launch->parameters;
    bool suits = p->method == AF_INTERP_LINEAR || p->method == AF_INTERP_BILINEAR ||
                 p->method == AF_INTERP_LINEAR_COSINE || p->method == AF_INTERP_BILINEAR_COSINE;
    suits &= p->strides[0] == 1 && !p->batch_strides.n[0];
    dim_t span = 0;
    for (int k = 0; k < p->rank; k++) {
        suits &= p->position_strides[k].n[0] == 1 && p->lengths[k] > 1 && p->strides[k] > 0;
        span += p->lengths[k] * p->strides[k];
    }
    launch->cost /= 4;
    in_runs(launch, 0, INTERPOLATION_STRIP);
    return suits && span < 1 << 30;
}

#else

// Adds to `offsets` the grid point below each position, and gives the share of the one above. The
// last point belongs to the cell before it. An offset that is negative is off the grid.
INLINE void NAME(locate)(int32_t *offsets, T *shares, const T *positions, const PARAMETERS *p,
                         int axis, int count) {
    int32_t length = (int32_t)p->lengths[axis], stride = (int32_t)p->strides[axis];
    EACH_LANE (k, count) {
        int32_t inside = (positions[k] >= 0) & (positions[k] + 1 <= (T)length);
        T at = inside ? positions[k] : 0;
        int32_t below = (int32_t)at < length - 2 ? (int32_t)at : length - 2;
        shares[k] = at - (T)below;
        offsets[k] = (axis ? offsets[k] : 0) + (inside ? below * stride : -(1 << 30));
    }
    if (p->method < SAMPLE_LINEAR_COSINE) return;
    EACH_LANE (k, count) shares[k] = (1 - MATH(cos)(shares[k] * SAMPLE_PI)) / 2;
}

INLINE T NAME(between)(T lower, T upper, T share) {
    return (1 - share) * (share < 1 ? lower : 0) + share * (share > 0 ? upper : 0);
}

OVERRIDE_ELEMENT {
    enum { STRIP = INTERPOLATION_STRIP };
    dim_t first = x * STRIP;
    int count = strip_count(STRIP, first, p->dims.n[0]);
    grid += OFFSET(p->batch_strides, 0, y, z, w);
    out += packed_offset(p->dims, first, y, z, w);
    LINED_UP int32_t offsets[STRIP];
    LINED_UP T down[STRIP], across[STRIP], before[STRIP][2], after[STRIP][2];
    T off_grid = p->off_grid;
    NAME(locate)
    (offsets, down, firsts + OFFSET(p->position_strides[0], first, y, z, w), p, 0, count);
    if (p->rank == 1) {
        for (int k = 0; k < count; k++)
            memcpy(before[k], grid + (offsets[k] < 0 ? 0 : offsets[k]), 2 * sizeof(T));
        EACH_LANE (k, count) {
            T value = NAME(between)(before[k][0], before[k][1], down[k]);
            out[k] = offsets[k] < 0 ? off_grid : value;
        }
        return;
    }
    NAME(locate)
    (offsets, across, seconds + OFFSET(p->position_strides[1], first, y, z, w), p, 1, count);
    // The results that come next mostly lie a little further along the second axis.
    for (int k = 0; k < count; k += 8)
        __builtin_prefetch(grid + (offsets[k] < 0 ? 0 : offsets[k]) + 3 * p->strides[1]);
    for (int k = 0; k < count; k++) {
        const T *cell = grid + (offsets[k] < 0 ? 0 : offsets[k]);
        memcpy(before[k], cell, 2 * sizeof(T));
        memcpy(after[k], cell + p->strides[1], 2 * sizeof(T));
    }
    EACH_LANE (k, count) {
        T value = NAME(between)(NAME(between)(before[k][0], before[k][1], down[k]),
                                NAME(between)(after[k][0], after[k][1], down[k]), across[k]);
        out[k] = offsets[k] < 0 ? off_grid : value;
    }
}

#endif
