// The bilateral filter of Tomasi and Manduchi (1998): the mean of a square window, weighted by a
// Gaussian of distance and of difference in value.
// Types: f32 f64
#include "backend/kernels/image/frame.h"

#ifndef TYPE

typedef struct {
    Frame in;
    dim_t radius;
    uint64_t per_distance, per_difference; // T: what a squared unit adds to a weight's exponent
} BilateralParameters;

KERNEL(bilateral);

#else

#include "backend/kernels/image/exp_minus.h"

#define PARAMETERS BilateralParameters
#define BUFFERS(X) X(T, out) X(const T, in)

ELEMENT {
    in += OFFSET(p->in.strides, 0, 0, z, w);
    T per_distance = NAME(parameter)(p->per_distance),
      per_difference = NAME(parameter)(p->per_difference);
    T centre = in[x + y * p->in.strides.n[1]], total = 0, weight = 0;
    for (dim_t column = -p->radius; column <= p->radius; column++) {
        for (dim_t row = -p->radius; row <= p->radius; row++) {
            T difference = NAME(pixel_at)(in, &p->in, OUTSIDE_EDGE, x + row, y + column) - centre;
            T distance = (T)(row * row + column * column) * per_distance;
            T share = NAME(exp_minus)(difference * difference * per_difference + distance);
            weight += share;
            total += share * difference;
        }
    }
    out[i] = centre + total / weight;
}

#endif
