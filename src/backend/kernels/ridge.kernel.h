// Thins edges: keeps a gradient's strength only where it exceeds that on both sides along the
// gradient, interpolated between two neighbours. The outermost pixels are zero. All are contiguous.
// Types: f32
#include "backend/kernels/strip.h"

#ifndef TYPE

typedef struct {
    Shape dims;
} RidgeParameters;

KERNEL(ridge);

#else

#define PARAMETERS RidgeParameters
#define BUFFERS(X) X(T, out) X(const T, strength) X(const T, dx) X(const T, dy)

ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP), at = packed_offset(p->dims, first, y, z, w);
    dim_t rows = p->dims.n[0];
    int count = strip_count(STRIP_OF(LONG_STRIP), first, rows);
    int begin = first == 0, end = count - (first + count == rows);
    if (y == 0 || y == p->dims.n[1] - 1 || end < begin) begin = end = count;
    for (int k = 0; k < begin; k++) out[at + k] = 0;
    for (int k = end; k < count; k++) out[at + k] = 0;
    at += begin;
    EACH_LANE(k, end - begin) {
        GLOBAL const T *here = strength + at + k;
        T down = MATH(fabs)(dx[at + k]), across = MATH(fabs)(dy[at + k]);
        T above = here[-1], below = here[1], before = here[-rows], after = here[rows];
        T above_before = here[-rows - 1], below_before = here[-rows + 1];
        T above_after = here[rows - 1], below_after = here[rows + 1];
        // The gradient's line leaves the pixel between a straight and a diagonal neighbour.
        T turn = dx[at + k] * dy[at + k];
        T share = (down < across ? down : across) / (down < across ? across : down);
        T one_straight = down >= across ? (turn >= 0 ? below : above) : after;
        T other_straight = down >= across ? (turn >= 0 ? above : below) : before;
        T one = (1 - share) * one_straight + share * (turn >= 0 ? below_after : above_after);
        T other = (1 - share) * other_straight + share * (turn >= 0 ? above_before : below_before);
        out[at + k] = (*here > one) & (*here > other) ? *here : 0;
    }
}

#endif
