// Compares a strip of windows at each point, where the image is padded to whole strips.
// Types: f32 f64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH {
    const MatchParameters *p = launch->parameters;
    in_strips(launch, SHORT_STRIP);
    return p->in.dims.n[0] >=
           launch->range.n[0] * (SHORT_STRIP / type_size(launch->type)) + p->rows - 1;
}

#else

// `measure` and `adjustment` are constants wherever this is inlined.
INLINE void NAME(compare)(T *total, const T *mean, const T *in, const T *pattern,
                          const PARAMETERS *p, int measure, int adjustment) {
    enum { STRIP = STRIP_OF(SHORT_STRIP) };
    T energy[STRIP] = {0};
    for (dim_t column = 0; column < p->columns; column++) {
        for (dim_t row = 0; row < p->rows; row++) {
            T wanted = pattern[row + column * p->rows];
            const T *pixels = in + row + column * p->in.strides.n[1];
            EACH_LANE (k, STRIP) {
                total[k] =
                    NAME(plus_term)(total[k], pixels[k], wanted, mean[k], measure, adjustment);
                if (measure == MATCH_CORRELATION)
                    energy[k] = NAME(plus_square)(energy[k], pixels[k] - mean[k]);
            }
        }
    }
    if (measure != MATCH_CORRELATION) return;
    EACH_LANE (k, STRIP) total[k] = NAME(normalised)(total[k], energy[k]);
}

INLINE void NAME(compare_gaps)(T *total, const T *mean, const T *in, const T *pattern,
                               const PARAMETERS *p, int adjustment) {
    if (p->measure == MATCH_SQUARED)
        NAME(compare)(total, mean, in, pattern, p, MATCH_SQUARED, adjustment);
    else NAME(compare)(total, mean, in, pattern, p, MATCH_ABSOLUTE, adjustment);
}

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(SHORT_STRIP) };
    dim_t first = x * STRIP;
    in += first + OFFSET(p->in.strides, 0, y, z, w);
    T total[STRIP] = {0}, mean[STRIP] = {0};
    if (p->adjustment != MATCH_AS_IS) {
        for (dim_t column = 0; column < p->columns; column++) {
            for (dim_t row = 0; row < p->rows; row++) {
                const T *pixels = in + row + column * p->in.strides.n[1];
                EACH_LANE (k, STRIP) mean[k] += pixels[k];
            }
        }
        EACH_LANE (k, STRIP) mean[k] /= (T)(p->rows * p->columns);
    }
    if (p->measure == MATCH_CORRELATION)
        NAME(compare)(total, mean, in, pattern, p, MATCH_CORRELATION, MATCH_AS_IS);
    else if (p->adjustment == MATCH_AS_IS)
        NAME(compare_gaps)(total, mean, in, pattern, p, MATCH_AS_IS);
    else if (p->adjustment == MATCH_BY_MEAN)
        NAME(compare_gaps)(total, mean, in, pattern, p, MATCH_BY_MEAN);
    else NAME(compare_gaps)(total, mean, in, pattern, p, MATCH_LESS_MEAN);
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    out += packed_offset(p->out_dims, first, y, z, w);
    for (int k = 0; k < count; k++) out[k] = total[k];
    for (int k = 0; p->measure == MATCH_CORRELATION && k < count; k++) {
        if (total[k] == GREATEST) out[k] = NAME(rescaled_correlation)(in + k, pattern, p);
    }
}

#endif
