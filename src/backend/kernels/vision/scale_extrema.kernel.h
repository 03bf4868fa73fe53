// Flags the differences of Gaussians that are beyond all their 26 neighbours, and not faint. Of
// equal neighbours the first counts, so that a blob which lies between pixels is found.
// Types: f32
#include "backend/kernels/vision/octave.h"

#ifndef TYPE

KERNEL(scale_extrema);

INLINE bool is_scale_extremum(GLOBAL const float *at, const Octave *octave) {
    float own = difference_at(at, octave), side = own > 0 ? 1.0F : -1.0F;
    own *= side;
    if (!(own > octave->least_contrast / 2)) return false;
    for (int turn = 0; turn < 3; turn++) {
        int layer = (turn + 1) % 3 - 1, beyond = 1;
        EACH_UNROLLED (k, 9) {
            dim_t step = k % 3 - 1 + (k / 3 - 1) * octave->pitch + layer * octave->plane;
            float other = side * difference_at(at + step, octave);
            beyond &= (own > other) | ((own == other) & (step >= 0));
        }
        if (!beyond) return false;
    }
    return true;
}

#else

#define PARAMETERS Octave
#define BUFFERS(X) X(uint8_t, flags) X(const T, stack)

ELEMENT { flags[i] = is_scale_extremum(stack + grid_offset(p, x, y, z), p); }

#endif
