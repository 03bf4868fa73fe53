// Which of FAST's candidates have a score and, if there are `flags`, a greater one than each
// neighbour. Only the flagged pixels have scores.
// Types: f32
#include "backend/kernels/vision/ring.h"

#ifndef TYPE

KERNEL(segment_peaks);

#else

#define PARAMETERS RingParameters
#define BUFFERS(X)                                                                                 \
    X(uint8_t, kept) X(const uint32_t, positions) X(const T, scores) X(const uint8_t, flags)

ELEMENT {
    dim_t at = positions[i];
    T own = scores[at];
    int beaten = 0;
    if (flags) {
        // The candidate stands in for a neighbour that has no score, which spares a branch.
        EACH_UNROLLED (k, 9) {
            dim_t near = at + k % 3 - 1 + (k / 3 - 1) * p->rows;
            near = (uint64_t)near < (uint64_t)p->length ? near : at;
            near = at + (near - at) * flags[near];
            if (k != 4) beaten |= (near != at) & (scores[near] >= own);
        }
    }
    kept[i] = (own > 0) & !beaten;
}

#endif
