// Reduces one part of a list's values into that part's table, in the order of the list.
// Types: f32 f64 s8 u8 s16 u16 s32 u32 s64 u64
#include "backend/cpu/kernels/strip.h"
#include "backend/kernels/index/list.h"

#ifndef TYPE

// A table is inner x extent x outer, and the values are inner x length x outer.
typedef struct {
    dim_t inner, extent, length, outer;
    dim_t part;      // the positions in each part
    dim_t step;      // 1, or 0 where one value stands for all
    int32_t list;    // a ListType
    int32_t reducer; // REDUCE_SUM, REDUCE_PRODUCT, REDUCE_MIN or REDUCE_MAX
    int32_t widens;  // the tables of an f32 sum are f64
} ScatterTableParameters;

enum { WIDE_SUM = REDUCER_COUNT, SCATTER_RUN = 128, SCATTER_SHORT = 4 };

// Positions seldom lie outside, so a whole run is read as if none did.
OUT_OF_LINE void read_positions(dim_t *positions, const uint32_t *list,
                                const ScatterTableParameters *p, dim_t first, int count) {
    dim_t last = p->extent - 1, signs = 0;
    if (p->list == LIST_S64) {
        const int64_t *run = (const int64_t *)list + first;
        for (int k = 0; k < count; k++) {
            positions[k] = run[k];
            signs |= run[k] | (dim_t)((uint64_t)last - (uint64_t)run[k]);
        }
    } else {
        // A negative s32 reads as more than any extent that such a list is used for.
        for (int k = 0; k < count; k++) {
            positions[k] = list[first + k];
            signs |= last - positions[k];
        }
    }
    for (int k = 0; signs < 0 && k < count; k++)
        positions[k] = list_position(list, p->list, first + k, p->extent);
}

KERNEL(scatter_table);

#else

#include "backend/kernels/support/operations.h"

#define PARAMETERS ScatterTableParameters
#define BUFFERS(X) X(T, tables) X(const uint32_t, list) X(const T, values)

// An extreme is one instruction in this form, which replaces a NaN in the table. The only branch is
// for a value that is NaN.
INLINE void NAME(reduce_into)(T *tables, dim_t at, T value, int reducer) {
#if IS_FLOAT
    if ((reducer == REDUCE_MIN || reducer == REDUCE_MAX) && isnan(value)) return;
#endif
    if (reducer == WIDE_SUM) ((double *)tables)[at] += (double)value;
    else if (reducer == REDUCE_SUM) tables[at] = NAME(ADD)(tables[at], value);
    else if (reducer == REDUCE_PRODUCT) tables[at] = NAME(MULTIPLY)(tables[at], value);
    else if (reducer == REDUCE_MIN) tables[at] = tables[at] < value ? tables[at] : value;
    else tables[at] = tables[at] > value ? tables[at] : value;
}

// `values` starts at the first of the positions.
INLINE void NAME(reduce_run)(T *tables, const dim_t *positions, const T *values,
                             const PARAMETERS *p, int count, int width, int reducer) {
    dim_t step = p->step, inner = p->inner;
    if (inner == 1) {
#pragma GCC unroll 2
        for (int k = 0; k < count; k++)
            NAME(reduce_into)(tables, positions[k], values[k * step], reducer);
        return;
    }
    for (int k = 0; k < count; k++) {
        const T *strip = values + k * inner * step;
        dim_t at = positions[k] * inner;
        if (inner < SCATTER_SHORT) { // complex numbers and points, for which a loop costs most
            NAME(reduce_into)(tables, at, strip[0], reducer);
            NAME(reduce_into)(tables, at + 1, strip[1], reducer);
            if (inner > 2) NAME(reduce_into)(tables, at + 2, strip[2], reducer);
        } else {
            EACH_LANE (j, width) NAME(reduce_into)(tables, at + j, strip[j], reducer);
        }
    }
}

// x is the strip of the inner dimension, y the part and z the outer position.
ELEMENT {
    enum { STRIP = STRIP_OF(LONG_STRIP), CACHED_BYTES = 1 << 19 };
    int width = strip_count(STRIP, x * STRIP, p->inner), size = p->widens ? 2 : 1;
    tables += ((y * p->outer + z) * p->extent * p->inner + x * STRIP) * size;
    T same[STRIP];
    for (int j = 0; j < width && !p->step; j++) same[j] = *values;
    dim_t slice = p->inner * size;
    bool is_far = p->inner < SCATTER_SHORT && p->extent * slice > CACHED_BYTES / (dim_t)sizeof(T);
    dim_t positions[SCATTER_RUN], end = MINIMUM((y + 1) * p->part, p->length);
    for (dim_t first = y * p->part; first < end; first += SCATTER_RUN) {
        int count = strip_count(SCATTER_RUN, first, end);
        read_positions(positions, list, p, first, count);
        for (int k = 0; is_far && k < count; k++) __builtin_prefetch(tables + positions[k] * slice);
        const T *run = p->step ? values + (z * p->length + first) * p->inner + x * STRIP : same;
#define REDUCE_RUN(reducer) NAME(reduce_run)(tables, positions, run, p, count, width, reducer)
        if (IS_FLOAT && sizeof(T) == 4 && p->widens) REDUCE_RUN(WIDE_SUM);
        else if (p->reducer == REDUCE_SUM) REDUCE_RUN(REDUCE_SUM);
        else if (p->reducer == REDUCE_PRODUCT) REDUCE_RUN(REDUCE_PRODUCT);
        else if (p->reducer == REDUCE_MIN) REDUCE_RUN(REDUCE_MIN);
        else REDUCE_RUN(REDUCE_MAX);
    }
}

#endif
