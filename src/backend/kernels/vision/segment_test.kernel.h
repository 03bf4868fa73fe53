// FAST's segment test for the shortest arc: whether nine pixels in a row on the ring are all
// brighter than the centre by more than the threshold, or all darker. It has no branch.
// Types: u8 f32
#include "backend/kernels/vision/ring.h"

#ifndef TYPE

KERNEL(segment_test);

#else

#define PARAMETERS RingParameters
#define BUFFERS(X) X(uint8_t, flags) X(const T, in)

INLINE T NAME(extreme)(T a, T b, bool greater) {
    return greater ? GREATER_OF(a, b) : LESSER_OF(a, b);
}

// The darkest pixel of the brightest arc, or the other way round. Each run of eight that starts at
// an even place is shared by two arcs.
INLINE T NAME(best_arc)(const T *ring, bool dark) {
    T twos[8], fours[8], best = dark ? GREATEST : LEAST;
    EACH_UNROLLED (k, 8) twos[k] = NAME(extreme)(ring[k + k], ring[k + k + 1], dark);
    EACH_UNROLLED (k, 8) fours[k] = NAME(extreme)(twos[k], twos[(k + 1) & 7], dark);
    EACH_UNROLLED (k, 8) {
        T eight = NAME(extreme)(fours[k], fours[(k + 2) & 7], dark);
        T ninth = NAME(extreme)(ring[(k + k + 15) & 15], ring[(k + k + 8) & 15], !dark);
        best = NAME(extreme)(NAME(extreme)(eight, ninth, dark), best, !dark);
    }
    return best;
}

ELEMENT {
    T ring[16], centre = in[i];
    EACH_UNROLLED (k, 16) ring[k] = in[i + ring_offset(k, p->rows)];
    T above = (T)(NAME(extreme)(NAME(best_arc)(ring, false), centre, true) - centre);
    T below = (T)(centre - NAME(extreme)(NAME(best_arc)(ring, true), centre, false));
    T threshold = (T)LESSER_OF(p->threshold, (float)GREATEST);
    flags[i] = NAME(extreme)(above, below, true) > threshold;
}

#endif
