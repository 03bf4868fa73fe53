// Visits a strip at each point, and reads its mask a word at a time.
// Types: u8 u32
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return in_strips(launch, LONG_STRIP); }

#else

OVERRIDE_ELEMENT {
    dim_t pixels = p->rows * p->columns, first = x * STRIP_OF(LONG_STRIP);
    int count = strip_count(STRIP_OF(LONG_STRIP), first, pixels);
    values += y * pixels, parents += y * pixels, mask += y * pixels;
    if (out) {
        out += y * pixels;
        EACH_LANE (k, count) out[first + k] = 0;
    }
    for (dim_t at = first; at < first + count; at += WORD) {
        for (uint32_t set = mask_bits(mask + at, word_count(at, first + count), 1); set;)
            NAME(visit)(out, values, parents, at + take_bit(&set));
    }
}

#endif
