// Searches a strip of windows at each point, or leaves tall windows to median_sliding.
// Types: u8 s16 u16 s32 f32 f64 s64 u64
#include "backend/cpu/kernels/read_strip.h"

#ifndef TYPE

#include "backend/cpu/kernels/median_sliding.kernel.h"

// Sliding costs about the same for each column of a window, however tall; a search costs a pass
// over the column for each bit. The sorted windows must not dwarf the image.
OVERRIDE_LAUNCH {
    enum { LEAST_SEARCHED = 400, SMALL = 1 << 20 };
    const MedianParameters *p = launch->parameters;
    dim_t size = type_size(launch->type), window = p->rows * p->columns;
    dim_t room = MAXIMUM(2 * shape_elements(launch->range), SMALL);
    Launch sliding = *launch;
    sliding.kernel = &kernel_median_sliding;
    sliding.cost = 100 * p->columns;
    in_runs(&sliding, 0, SLIDING_RUN(p->rows));
    dim_t runs = shape_elements(sliding.range);
    if (p->rows * size * size < LEAST_SEARCHED || runs > room / window)
        return in_strips(launch, SHORT_STRIP);
    *launch = sliding;
    launch_append(launch, array_allocate(call, launch->type, shape_column(window * runs)));
    return true;
}

#else

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(SHORT_STRIP), ROWS = 32 }; // the window is read ROWS rows at a time
    dim_t first = x * STRIP;
    in += OFFSET(p->in.strides, 0, 0, z, w);
    int count = strip_count(STRIP, first, p->in.dims.n[0]);
    T spare[STRIP + ROWS];
    LINED_UP KEY found[STRIP], keys[STRIP + ROWS] = {0};
    EACH_LANE (k, STRIP) found[k] = TRAIT(PICK_LEAST, KEY_TYPE);
    for (int place = 8 * sizeof(KEY) - 1; place >= 0; place--) {
        KEY bit = (KEY)((uint64_t)1 << place);
        uint32_t below[STRIP] = {0};
        for (dim_t column = 0; column < p->columns; column++) {
            for (dim_t top = 0; top < p->rows; top += ROWS) {
                int rows = strip_count(ROWS, top, p->rows), length = count + rows - 1;
                const T *pixels =
                    NAME(read_strip)(spare, in, &p->in, p->outside, first + top - p->rows / 2,
                                     y + column - p->columns / 2, length);
                for (int k = 0; k < length; k++) keys[k] = NAME(key)(pixels[k]);
                KEY part[STRIP] = {0};
                for (int row = 0; row < rows; row++) {
                    EACH_LANE (k, STRIP) part[k] += keys[row + k] < (KEY)(found[k] ^ bit);
                }
                EACH_LANE (k, STRIP) below[k] += (uint32_t)part[k];
            }
        }
        EACH_LANE (k, STRIP) found[k] ^= below[k] <= (uint32_t)p->rank ? bit : 0;
    }
    out += packed_offset(p->in.dims, first, y, z, w);
    for (int k = 0; k < count; k++) out[k] = NAME(value)(found[k]);
}

#endif
