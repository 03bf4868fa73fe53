// Thin edges: the strength of an image's gradient where it exceeds that on both sides along the
// gradient, interpolated between two neighbours. The rest, and the outermost pixels, are zero.
// Types: f32
#include "backend/kernels/strip.h"

#ifndef TYPE

typedef struct {
    Frame in;
    dim_t band;   // the columns that one point covers, which share their neighbours' gradients
    int32_t fast; // whether the strength is the sum of the derivatives' magnitudes
} RidgeParameters;

KERNEL(ridge);

#else

#include "backend/kernels/sobel.h"

#define PARAMETERS RidgeParameters
#define BUFFERS(X) X(T, out) X(const T, in)

// Of a strip and one more pixel at both ends.
typedef struct {
    T dx[STRIP_OF(LONG_STRIP) + 2], dy[STRIP_OF(LONG_STRIP) + 2],
        strength[STRIP_OF(LONG_STRIP) + 2];
} Gradients;

INLINE void find_gradients(Gradients *to, GLOBAL const T *in, const PARAMETERS *p, dim_t first,
                           dim_t y, int count) {
    T sum[STRIP_OF(LONG_STRIP) + 4], step[STRIP_OF(LONG_STRIP) + 4];
    int fast = p->fast;
    NAME(sobel_across)(sum, step, in, &p->in, first - 1, y, count + 2);
    EACH_LANE (k, count + 2) {
        T dx = to->dx[k] = NAME(difference)(sum + k), dy = to->dy[k] = NAME(smoothed)(step + k);
        to->strength[k] = fast ? MATH(fabs)(dx) + MATH(fabs)(dy) : MATH(sqrt)(dx * dx + dy * dy);
    }
}

// By the bits: the compiler would turn several choices into branches, which do not vectorise.
INLINE T pick(int32_t mask, T if_set, T if_clear) {
    union {
        T value;
        int32_t bits;
    } a = {if_set}, b = {if_clear};
    b.bits ^= (a.bits ^ b.bits) & mask;
    return b.value;
}

// The gradient's line leaves the pixel between a straight and a diagonal neighbour.
INLINE T crest(const T *left, const Gradients *middle, const T *right, int k) {
    T above = middle->strength[k], here = middle->strength[k + 1], below = middle->strength[k + 2];
    T dx = middle->dx[k + 1], dy = middle->dy[k + 1];
    T down = MATH(fabs)(dx), across = MATH(fabs)(dy);
    int32_t falling = -(dx * dy >= 0), steep = -(down >= across);
    T share = pick(steep, across, down) / pick(steep, down, across);
    T one = (1 - share) * pick(steep, pick(falling, below, above), right[k + 1]) +
            share * pick(falling, right[k + 2], right[k]);
    T other = (1 - share) * pick(steep, pick(falling, above, below), left[k + 1]) +
              share * pick(falling, left[k], left[k + 2]);
    return pick(-(here > one) & -(here > other), here, 0);
}

ELEMENT {
    dim_t first = x * STRIP_OF(LONG_STRIP), rows = p->in.dims.n[0], columns = p->in.dims.n[1];
    int count = strip_count(STRIP_OF(LONG_STRIP), first, rows);
    dim_t begin = y * p->band, end = within(begin + p->band, 0, columns);
    in += OFFSET(p->in.strides, 0, 0, z, w);
    Gradients ring[3];
    for (dim_t next = begin - 1; next <= end; next++) {
        int slot = (int)(next - begin + 1) % 3;
        find_gradients(&ring[slot], in, p, first, next, count);
        if (next <= begin) continue;
        GLOBAL T *to = out + packed_offset(p->in.dims, first, next - 1, z, w);
        const Gradients *left = &ring[(slot + 1) % 3], *middle = &ring[(slot + 2) % 3];
        if (next == 1 || next == columns)
            EACH_LANE (k, count) to[k] = 0;
        else
            EACH_LANE (k, count) to[k] = crest(left->strength, middle, ring[slot].strength, k);
        if (first == 0) to[0] = 0;
        if (first + count == rows) to[count - 1] = 0;
    }
}

#endif
