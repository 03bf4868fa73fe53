// Finds a strip at each point, from four lines or four rows of a group at a time.
// Types: u8 s16 u16 s32 s64 u64 f32 f64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

enum { MORPH_STRIP = 4 * LONG_STRIP };

OVERRIDE_LAUNCH { return in_strips(launch, MORPH_STRIP); }

#else

INLINE void NAME(merge_by)(T *to, const T *const *four, int count, bool fresh, bool greatest) {
    const T *a = four[0], *b = four[1], *c = four[2], *d = four[3];
    // Whole vectors only: the last overlaps the one before it, which does no harm.
    enum { VECTOR = STRIP_OF(32) };
    int length = count < VECTOR ? count : count / VECTOR * VECTOR;
    for (dim_t first = 0;; first = count - VECTOR, length = VECTOR) {
        EACH_LANE (k, length) {
            dim_t at = first + k;
            T best = NAME(better)(a[at], !fresh ? to[at] : greatest ? LEAST : GREATEST, greatest);
            best = NAME(better)(c[at], NAME(better)(b[at], best, greatest), greatest);
            to[at] = NAME(better)(d[at], best, greatest);
        }
        if (first + length == count) return;
    }
}

// Merges `count` pixels of four sources into `to`, or with `fresh` replaces them.
OUT_OF_LINE void NAME(merge)(T *to, const T *const *four, int count, bool fresh, bool greatest) {
    if (greatest && fresh) NAME(merge_by)(to, four, count, true, true);
    else if (greatest) NAME(merge_by)(to, four, count, false, true);
    else if (fresh) NAME(merge_by)(to, four, count, true, false);
    else NAME(merge_by)(to, four, count, false, false);
}

OUT_OF_LINE void NAME(fill)(T *to, int count, bool greatest) {
    EACH_LANE (k, count) to[k] = greatest ? LEAST : GREATEST;
}

// A group's lines are merged first, so it costs the sum of its lines and rows, not their product.
OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(MORPH_STRIP) };
    dim_t first = x * STRIP;
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    in += w * p->in.strides.n[3];
    out += packed_offset(p->out_dims, first, y, z, w);
    LINED_UP T merged[STRIP + MORPH_REACH];
    const T *four[4];
    bool fresh = true;
    for (dim_t left = p->groups; left; left--, group += 2 + group[0] + 2 * group[1]) {
        const int64_t *rows = group + 2, *lines = rows + group[0];
        dim_t top = first + rows[0], found = 0;
        int length = count + (int)(rows[group[0] - 1] - rows[0]);
        int begin = (int)within(-top, 0, length);
        int end = (int)within(p->in.dims.n[0] - top, begin, length);
        for (dim_t l = 0; l < group[1] && begin < end; l++) {
            const T *line = NAME(line_at)(in, p, y + lines[2 * l], z + lines[2 * l + 1]);
            if (!line) continue;
            for (dim_t k = found % 4; k < 4; k++) four[k] = line + (top + begin);
            if (++found % 4 == 0)
                NAME(merge)(merged + begin, four, end - begin, found == 4, p->greatest);
        }
        if (!found) continue;
        if (found % 4) NAME(merge)(merged + begin, four, end - begin, found < 4, p->greatest);
        NAME(fill)(merged, begin, p->greatest);
        NAME(fill)(merged + end, length - end, p->greatest);
        for (dim_t r = 0; r < group[0]; r += 4, fresh = false) {
            for (int k = 0; k < 4; k++)
                four[k] = merged + (rows[MINIMUM(r + k, group[0] - 1)] - rows[0]);
            NAME(merge)(out, four, count, fresh, p->greatest);
        }
    }
    if (fresh) NAME(fill)(out, count, p->greatest);
}

#endif
