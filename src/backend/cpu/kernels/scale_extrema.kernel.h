// Takes a column at each point. Six neighbours rule out nearly all its pixels, a vector at a time.
// Types: f32
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH {
    in_runs(launch, 0, launch->range.n[0]);
    return true;
}

#else

OVERRIDE_ELEMENT {
    int count = (int)p->rows - 2 * OCTAVE_BORDER;
    const T *column = stack + grid_offset(p, 0, y, z);
    const dim_t steps[] = {-1, 1, -p->pitch, p->pitch, -p->plane, p->plane};
    flags += i * count;
    EACH_LANE (k, count) {
        const T *at = column + k;
        T own = difference_at(at, p), faint = p->least_contrast / 2, least = -faint, most = faint;
        EACH_UNROLLED (j, 6) {
            T other = difference_at(at + steps[j], p);
            least = LESSER_OF(other, least);
            most = GREATER_OF(other, most);
        }
        flags[k] = (own >= most) | (own <= least);
    }
    for (uint8_t *at = flags, *end = flags + count; (at = memchr(at, 1, (size_t)(end - at))); at++)
        *at = is_scale_extremum(column + (at - flags), p);
}

#endif
