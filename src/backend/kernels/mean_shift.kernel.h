// Moves a pixel to the mean place and colour of the similar pixels around it until it settles, and
// gives the colour that it arrives at.
// Types: f32 f64
#include "backend/kernels/strip.h"

#ifndef TYPE

typedef struct {
    Frame in;
    dim_t radius, iterations;
    uint64_t reach;          // T: the squared distance up to which colours are similar
    int32_t channels, whole; // 1 or 3; whether colours are integers
} MeanShiftParameters;

KERNEL(mean_shift);

#else

#define PARAMETERS MeanShiftParameters
#define BUFFERS(X) X(T, out) X(const T, in)

// `channels` is a constant wherever this is inlined.
INLINE void NAME(settle)(T *colour, GLOBAL const T *in, const PARAMETERS *p, dim_t x, dim_t y,
                         int channels) {
    Shape strides = p->in.strides;
    dim_t last_row = p->in.dims.n[0] - 1, last_column = p->in.dims.n[1] - 1;
    T reach = NAME(parameter)(p->reach);
    for (int c = 0; c < channels; c++) colour[c] = in[OFFSET(strides, x, y, c, 0)];
    for (dim_t iteration = 0; iteration < p->iterations; iteration++) {
        dim_t top = within(x - p->radius, 0, last_row), bottom = within(x + p->radius, 0, last_row);
        dim_t right = within(y + p->radius, 0, last_column);
        dim_t similar = 0, rows = 0, columns = 0;
        T drift[3] = {0, 0, 0};
        for (dim_t column = within(y - p->radius, 0, last_column); column <= right; column++) {
            for (dim_t row = top; row <= bottom; row++) {
                T difference[3], distance = 0;
                for (int c = 0; c < channels; c++) {
                    difference[c] = in[row + OFFSET(strides, 0, column, c, 0)] - colour[c];
                    distance += difference[c] * difference[c];
                }
                if (!(distance <= reach)) continue;
                for (int c = 0; c < channels; c++) drift[c] += difference[c];
                similar++;
                rows += row;
                columns += column;
            }
        }
        if (!similar) return;
        dim_t down = rows / similar - x, across = columns / similar - y;
        x += down;
        y += across;
        T moved = (T)((down < 0 ? -down : down) + (across < 0 ? -across : across));
        for (int c = 0; c < channels; c++) {
            T mean = colour[c] + drift[c] / (T)similar;
            if (p->whole) mean = MATH(trunc)(mean);
            moved += (mean - colour[c]) * (mean - colour[c]);
            colour[c] = mean;
        }
        if ((!down && !across) || moved <= 1) return;
    }
}

ELEMENT {
    T colour[3];
    in += OFFSET(p->in.strides, 0, 0, z, w);
    if (p->channels == 3) NAME(settle)(colour, in, p, x, y, 3);
    else NAME(settle)(colour, in, p, x, y, 1);
    for (int c = 0; c < p->channels; c++)
        out[packed_offset(p->in.dims, x, y, z + c, w)] = colour[c];
}

#endif
