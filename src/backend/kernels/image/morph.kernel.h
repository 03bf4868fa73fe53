// The least or greatest of the pixels at some offsets, leaving out NaN and what lies outside.
// Types: u8 s16 u16 s32 s64 u64 f32 f64
#include "backend/kernels/image/frame.h"

#ifndef TYPE

#define MORPH_REACH 512 // a group's rows differ by less than this

// The offsets come in groups, each of which pairs some lines with some rows. A group is the number
// of its rows and of its lines, the rows in ascending order, then each line's column and layer.
typedef struct {
    Frame in;
    Shape out_dims;
    dim_t groups;
    int32_t greatest;
} MorphParameters;

KERNEL(morph);

#else

#define PARAMETERS MorphParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const int64_t, group)

INLINE T NAME(better)(T pixel, T best, bool greatest) {
    return greatest ? (pixel > best ? pixel : best) : (pixel < best ? pixel : best);
}

// Null if it is outside the image.
INLINE GLOBAL const T *NAME(line_at)(GLOBAL const T *in, const PARAMETERS *p, dim_t y, dim_t z) {
    bool inside = y >= 0 && y < p->in.dims.n[1] && z >= 0 && z < p->in.dims.n[2];
    return inside ? in + OFFSET(p->in.strides, 0, y, z, 0) : 0;
}

ELEMENT {
    T best = p->greatest ? LEAST : GREATEST;
    for (dim_t left = p->groups; left; left--, group += 2 + group[0] + 2 * group[1]) {
        GLOBAL const int64_t *rows = group + 2, *lines = rows + group[0];
        for (dim_t l = 0; l < group[1]; l++) {
            GLOBAL const T *line = NAME(line_at)(in + w * p->in.strides.n[3], p, y + lines[2 * l],
                                                 z + lines[2 * l + 1]);
            for (dim_t r = 0; line && r < group[0]; r++) {
                if (x + rows[r] >= 0 && x + rows[r] < p->in.dims.n[0])
                    best = NAME(better)(line[x + rows[r]], best, p->greatest);
            }
        }
    }
    out[i] = best;
}

#endif
