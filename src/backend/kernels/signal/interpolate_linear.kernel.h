// The interpolate kernel between two points, in a form that a processor vectorises but for fetching
// them. Positions lie side by side along dimension 0, which is sampled, and so do grid points along
// the first axis. The grid has two points each way at least, and spans under 2^30 elements.
// Types: f32 f64
#include "backend/kernels/signal/interpolation.h"
#include "backend/kernels/support/strip.h"

#ifndef TYPE

enum { INTERPOLATION_STRIP = 256 };

KERNEL(interpolate_linear);

#else

#include "backend/kernels/signal/sample.h"

#define PARAMETERS InterpolateParameters
#define BUFFERS(X) X(T, out) X(const T, grid) X(const T, firsts) X(const T, seconds)

// Adds to `offsets` the grid point below each position, and gives the share of the one above. The
// last point belongs to the cell before it. An offset that is negative is off the grid.
INLINE void NAME(locate)(int32_t *offsets, T *shares, GLOBAL const T *positions,
                         const PARAMETERS *p, int axis, int count) {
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
    return share < 1 ? (1 - share) * lower + share * upper : upper;
}

ELEMENT {
    enum { STRIP = STRIP_OF(INTERPOLATION_STRIP * sizeof(T)) };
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
            COPY_PAIR(before[k], grid + (offsets[k] < 0 ? 0 : offsets[k]));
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
        PREFETCH(grid + (offsets[k] < 0 ? 0 : offsets[k]) + 3 * p->strides[1]);
    for (int k = 0; k < count; k++) {
        GLOBAL const T *cell = grid + (offsets[k] < 0 ? 0 : offsets[k]);
        COPY_PAIR(before[k], cell);
        COPY_PAIR(after[k], cell + p->strides[1]);
    }
    EACH_LANE (k, count) {
        T value = NAME(between)(NAME(between)(before[k][0], before[k][1], down[k]),
                                NAME(between)(after[k][0], after[k][1], down[k]), across[k]);
        out[k] = offsets[k] < 0 ? off_grid : value;
    }
}

#endif
