// Scores the pixels that have passed the segment test, as Rosten and Drummond do: by how much the
// ring's brighter pixels exceed the threshold in all, or its darker ones. Only their places in
// `scores` are written: with 0 in a margin, or where the arc is too short.
// Types: u8 f32
#include "backend/kernels/vision/ring.h"

#ifndef TYPE

KERNEL(segment_scores);

// Whether 8 to 16 bits in a row are set, round a ring of 16.
INLINE bool has_arc(uint32_t bits, int arc) {
    bits |= bits << 16;
    for (int run = 1; run < 8; run *= 2) bits &= bits >> run;
    return (bits & bits >> (arc - 8)) != 0;
}

#else

#define PARAMETERS RingParameters
#define BUFFERS(X) X(float, scores) X(const uint32_t, positions) X(const T, in)

ELEMENT {
    uint32_t at = positions[i];
    T ring[16];
    float centre = in[at], brighter[16], darker[16];
    EACH_UNROLLED (k, 16) ring[k] = in[at + ring_offset(k, p->rows)];
    EACH_OF_LANES (k) {
        float difference = (float)ring[k] - centre;
        brighter[k] = GREATER_OF(0.0F, difference - p->threshold);
        darker[k] = GREATER_OF(0.0F, -difference - p->threshold);
    }
    float bright = sum_of_lanes(brighter), dark = sum_of_lanes(darker);
    bool passes = at % (uint32_t)p->rows < p->inner && bright + dark > 0; // and is not NaN
    if (p->arc > 9) {
        uint32_t above = 0, below = 0;
        for (int k = 0; k < 16; k++) {
            above |= (uint32_t)(brighter[k] > 0) << k;
            below |= (uint32_t)(darker[k] > 0) << k;
        }
        passes = passes && (has_arc(above, p->arc) || has_arc(below, p->arc));
    }
    scores[at] = passes ? GREATER_OF(bright, dark) : 0;
}

#endif
