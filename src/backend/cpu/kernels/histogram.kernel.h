// The shares take strips in turn, and find the bins of a whole strip before they count.
// Types: u8 u16 f32 f64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

enum { TABLE_LENGTH = 256 + 16 }; // not a power of two, so that tables spread over the cache

OVERRIDE_LAUNCH { return true; }

#else

// The `which`-th strip of an image whose columns have `strips` each.
INLINE const T *NAME(strip_at)(const T *in, const PARAMETERS *p, dim_t which, dim_t strips,
                               int strip, int *count) {
    dim_t column = which < strips ? 0 : which / strips, first = (which - column * strips) * strip;
    *count = strip_count(strip, first, p->in.dims.n[0]);
    return in + first + column * p->in.strides.n[1];
}

// Counts in several tables, so that equal pixels need not wait in line. Bytes are counted by value,
// and anything else by bin.
INLINE void NAME(count_in_tables)(uint32_t *counts, const T *in, const PARAMETERS *p, dim_t share) {
    enum { STRIP = STRIP_OF(4 * LONG_STRIP), TABLES = 8, BY_VALUE = sizeof(T) == 1 };
    dim_t strips = DIVIDE_UP(p->in.dims.n[0], STRIP);
    uint32_t tables[TABLES][TABLE_LENGTH] = {{0}};
    for (dim_t which = share; which < strips * p->in.dims.n[1]; which += p->shares) {
        int count, k = 0;
        const T *pixels = NAME(strip_at)(in, p, which, strips, STRIP, &count);
        uint32_t bins[STRIP];
        for (int j = 0; j < count && !BY_VALUE; j++) bins[j] = (uint32_t)NAME(bin)(p, pixels[j]);
        for (; k + TABLES <= count; k += TABLES) {
            for (int table = 0; table < TABLES; table++)
                tables[table][BY_VALUE ? (uint32_t)pixels[k + table] : bins[k + table]]++;
        }
        for (; k < count; k++) tables[0][BY_VALUE ? (uint32_t)pixels[k] : bins[k]]++;
    }
    for (int key = 0; key <= (BY_VALUE ? UINT8_MAX : p->bins); key++) {
        uint32_t total = 0;
        for (int table = 0; table < TABLES; table++) total += tables[table][key];
        counts[BY_VALUE ? NAME(bin)(p, (T)key) : key] += total;
    }
}

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(4 * LONG_STRIP) };
    dim_t strips = (p->in.dims.n[0] + STRIP - 1) / STRIP, all = strips * p->in.dims.n[1];
    int count;
    counts += i * (p->bins + 1);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    for (dim_t bin = 0; bin <= p->bins; bin++) counts[bin] = 0;
    enum { WORTH_TABLES = 4096 }; // pixels
    if ((sizeof(T) == 1 || p->bins < TABLE_LENGTH) &&
        p->in.dims.n[0] * p->in.dims.n[1] >= WORTH_TABLES) {
        NAME(count_in_tables)(counts, in, p, x);
        return;
    }
    for (dim_t which = x; which < all; which += p->shares) {
        const T *pixels = NAME(strip_at)(in, p, which, strips, STRIP, &count);
        int32_t bins[STRIP];
        for (int k = 0; k < count; k++) bins[k] = NAME(bin)(p, pixels[k]);
#pragma GCC unroll 4
        for (int k = 0; k < count; k++) counts[bins[k]]++;
    }
}

#endif
