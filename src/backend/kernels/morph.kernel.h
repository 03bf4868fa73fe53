// The least or greatest of the pixels at some offsets, leaving out NaN and what lies outside.
// Types: u8 u16 u64 s64 f32 f64
#include "backend/kernels/strip.h"

#ifndef TYPE

#define MORPH_STRIP (16 * LONG_STRIP)

typedef struct {
    Frame in;
    Shape out_dims;
    dim_t taps;        // each is three offsets
    dim_t top, bottom; // the least and greatest of their offsets along dimension 0
    int32_t greatest;
} MorphParameters;

KERNEL(morph);

#else

#define PARAMETERS MorphParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const int64_t, offsets)

// `count` pixels from row `first` on, up to a short strip. Unless `clipped`, every tap of each must
// lie within the rows. With constants for the last three, the extremes stay in registers.
INLINE void NAME(morph_run)(GLOBAL T *out, GLOBAL const T *in, GLOBAL const int64_t *offsets,
                            const PARAMETERS *p, dim_t first, dim_t y, dim_t z, int count,
                            bool clipped, bool greatest) {
    LINED_UP T best[STRIP_OF(SHORT_STRIP)];
    EACH_LANE (k, STRIP_OF(SHORT_STRIP)) best[k] = greatest ? LEAST : GREATEST;
    for (dim_t tap = 0; tap < p->taps; tap++, offsets += 3) {
        dim_t row = first + offsets[0], column = y + offsets[1], layer = z + offsets[2];
        if ((uint64_t)column >= (uint64_t)p->in.dims.n[1] ||
            (uint64_t)layer >= (uint64_t)p->in.dims.n[2])
            continue;
        int begin = clipped ? (int)within(-row, 0, count) : 0;
        int end = clipped ? (int)within(p->in.dims.n[0] - row, begin, count) : count;
        dim_t at = row + OFFSET(p->in.strides, 0, column, layer, 0);
        for (int k = begin; k < end; k++) {
            T pixel = in[at + k];
            best[k] = greatest ? (pixel > best[k] ? pixel : best[k])
                               : (pixel < best[k] ? pixel : best[k]);
        }
    }
    EACH_LANE (k, count) out[first + k] = best[k];
}

ELEMENT {
    enum { RUN = STRIP_OF(SHORT_STRIP), STRIP = STRIP_OF(MORPH_STRIP) };
    dim_t first = x * STRIP, end = first + strip_count(STRIP, first, p->out_dims.n[0]);
    dim_t safe = within(-p->top, first, end),
          safe_end = within(p->in.dims.n[0] - p->bottom, safe, end);
    if (RUN == 1 || safe_end - safe < RUN) safe = safe_end = end;
    out += packed_offset(p->out_dims, 0, y, z, w);
    in += w * p->in.strides.n[3];
    while (first < end) {
        if (first == safe) {
            // The last run overlaps the one before it, which does no harm.
            for (; first < safe_end; first += RUN) {
                dim_t row = within(first, safe, safe_end - RUN);
                if (p->greatest) NAME(morph_run)(out, in, offsets, p, row, y, z, RUN, false, true);
                else NAME(morph_run)(out, in, offsets, p, row, y, z, RUN, false, false);
            }
            first = safe_end;
        } else {
            int count = strip_count(RUN, first, first < safe ? safe : end);
            NAME(morph_run)(out, in, offsets, p, first, y, z, count, true, p->greatest);
            first += count;
        }
    }
}

#endif
