// Converts a strip at each point.
// Types: f32 f64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return in_strips(launch, LONG_STRIP); }

#else

OVERRIDE_ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP), plane = p->in.dims.n[0] * p->in.dims.n[1];
    int count = strip_count(STRIP_OF(LONG_STRIP), first, p->in.dims.n[0]);
    const T *a = in + OFFSET(p->in.strides, first, y, 0, w);
    const T *b = a + p->in.strides.n[2], *c = b + p->in.strides.n[2];
    out += packed_offset(p->in.dims, first, y, 0, w);
    if (p->conversion == COLOUR_TO_HSV) {
        EACH_LANE (k, count) NAME(to_hsv)(out + k, plane, a[k], b[k], c[k]);
        return;
    }
    for (int channel = 0; channel < 3; channel++, out += plane) {
        if (p->conversion == COLOUR_FROM_HSV) {
            EACH_LANE (k, count) out[k] = c[k] - c[k] * (NAME(loss)(channel, a[k]) * b[k]);
            continue;
        }
        EACH_LANE (k, count) out[k] = NAME(affine)(p, channel, a[k], b[k], c[k]);
    }
}

#endif
