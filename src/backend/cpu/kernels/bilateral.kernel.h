// Filters a band of strips at each point. Two pixels give each other the same weight. So where they
// lie in different columns, and at most SHARED_REACH apart along both dimensions, it is found once
// and added to the sums of both.
// Types: f32 f64
#include "backend/cpu/kernels/read_strip.h"

#ifndef TYPE

enum { BILATERAL_STRIP = 1024, BILATERAL_BAND = 64 }; // bytes, and columns

OVERRIDE_LAUNCH {
    in_runs(launch, 1, BILATERAL_BAND);
    return in_strips(launch, BILATERAL_STRIP);
}

#else

#include "backend/cpu/kernels/fast_exp.h"

OVERRIDE_ELEMENT {
    enum { STRIP = STRIP_OF(BILATERAL_STRIP), SHARED_REACH = 8 };
    enum { RING = SHARED_REACH + 1, ROOM = STRIP + 4 * SHARED_REACH };
    dim_t first = x * STRIP, begin = y * BILATERAL_BAND,
          end = within(begin + BILATERAL_BAND, 0, p->in.dims.n[1]);
    int reach = (int)within(p->radius, 0, SHARED_REACH), margin = (reach + 3) / 4 * 4;
    int count = strip_count(STRIP, first, p->in.dims.n[0]), length = count + 2 * margin;
    in += OFFSET(p->in.strides, 0, 0, z, w);
    T per_difference = NAME(parameter)(p->per_difference);
    // The sums of the columns from this one on; the last takes what no column wants.
    LINED_UP T spare[2][ROOM], totals[RING + 1][ROOM] = {{0}}, weights[RING + 1][ROOM] = {{0}};
    for (dim_t turn = 0, here = begin - reach; here < end; turn++, here++) {
        T *total = totals[turn % RING] + SHARED_REACH,
          *weight = weights[turn % RING] + SHARED_REACH;
        const T *centre =
            NAME(read_strip)(spare[0], in, &p->in, OUTSIDE_EDGE, first - margin, here, length);
        for (dim_t column = -p->radius; column <= p->radius; column++) {
            for (dim_t row = -p->radius; row <= p->radius; row++) {
                bool shared = column && column * column <= (dim_t)reach * reach &&
                              row * row <= (dim_t)reach * reach;
                if (shared ? column < 0 || here + column < begin : here < begin) continue;
                dim_t slot = shared ? (turn + column) % RING : RING,
                      at = SHARED_REACH + (shared ? row : 0);
                T *other_total = totals[slot] + at, *other_weight = weights[slot] + at;
                const T *pixels = NAME(read_strip)(spare[1], in, &p->in, OUTSIDE_EDGE,
                                                   first - margin + row, here + column, length);
                T distance = (T)(row * row + column * column) * NAME(parameter)(p->per_distance);
                EACH_LANE (k, length) {
                    T difference = pixels[k] - centre[k];
                    T share = NAME(fast_exp_minus)(
                        MULTIPLY_ADD(difference * difference, per_difference, distance));
                    weight[k] += share;
                    total[k] = MULTIPLY_ADD(share, difference, total[k]);
                    other_weight[k] += share;
                    other_total[k] = MULTIPLY_ADD(-share, difference, other_total[k]);
                }
            }
        }
        if (here >= begin) {
            T *to = out + packed_offset(p->in.dims, first, here, z, w);
            EACH_LANE (k, count)
                to[k] = centre[margin + k] + total[margin + k] / weight[margin + k];
        }
        EACH_LANE (k, length) total[k] = weight[k] = 0;
    }
}

#endif
