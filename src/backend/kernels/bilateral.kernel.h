// The mean of a square window, weighted by a Gaussian of distance and of difference in value.
// Types: f32 f64
#include "backend/kernels/strip.h"

#ifndef TYPE

typedef struct {
    Frame in;
    dim_t radius;
    uint64_t per_distance, per_difference; // T: what a squared unit adds to a weight's decay
} BilateralParameters;

KERNEL(bilateral);

#else

#include "backend/kernels/decay.h"

#define PARAMETERS BilateralParameters
#define BUFFERS(X) X(T, out) X(const T, in)

ELEMENT {
    enum { STRIP = STRIP_OF(LONG_STRIP) };
    dim_t first = x * STRIP;
    int count = strip_count(STRIP, first, p->in.dims.n[0]);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    GLOBAL const T *centre = in + first + y * p->in.strides.n[1];
    T per_difference = NAME(parameter)(p->per_difference);
    T spare[STRIP], total[STRIP] = {0}, weights[STRIP] = {0};
    for (dim_t column = -p->radius; column <= p->radius; column++) {
        for (dim_t row = -p->radius; row <= p->radius; row++) {
            const T *pixels =
                NAME(read_strip)(spare, in, &p->in, OUTSIDE_EDGE, first + row, y + column, count);
            T distance = (T)(row * row + column * column) * NAME(parameter)(p->per_distance);
            EACH_LANE (k, count) {
                T difference = pixels[k] - centre[k];
                T weight =
                    NAME(decay)(MULTIPLY_ADD(difference * difference, per_difference, distance));
                weights[k] += weight;
                total[k] = MULTIPLY_ADD(weight, difference, total[k]);
            }
        }
    }
    out += packed_offset(p->in.dims, first, y, z, w);
    EACH_LANE (k, count) out[k] = centre[k] + total[k] / weights[k];
}

#endif
