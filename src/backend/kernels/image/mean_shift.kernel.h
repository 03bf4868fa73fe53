// Mean shift filtering (Comaniciu and Meer, 2002): moves a pixel to the mean place and colour of
// the similar pixels around it until it converges, and gives the colour that it arrives at.
// Types: f32 f64
#include "backend/kernels/image/frame.h"

#ifndef TYPE

#define MEAN_SHIFT_PADDING 8   // rows after each column, so that an override may read whole vectors
#define MEAN_SHIFT_REACH 32768 // the greatest radius, so that sums of columns fit 32 bits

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

// Sums over the similar pixels in a window. `drift` is of their colours' differences from its own.
typedef struct {
    dim_t similar, rows, columns;
    T drift[3];
} NAME(Sums);

// Gives whether to go on.
INLINE bool NAME(move_to_mean)(T *colour, dim_t *x, dim_t *y, const NAME(Sums) * sums, int channels,
                               int whole) {
    if (!sums->similar) return false;
    dim_t down = sums->rows / sums->similar - *x, across = sums->columns / sums->similar - *y;
    *x += down;
    *y += across;
    T moved = MATH(fabs)((T)down) + MATH(fabs)((T)across); // Oclgrind has no integer abs
    for (int c = 0; c < channels; c++) {
        T mean = colour[c] + sums->drift[c] / (T)sums->similar;
        if (whole) mean = MATH(trunc)(mean);
        moved += (mean - colour[c]) * (mean - colour[c]);
        colour[c] = mean;
    }
    if ((!down && !across) || moved <= 1) return false;
    return true;
}

// Oclgrind cannot run this if it returns the sums.
INLINE void NAME(add_window)(NAME(Sums) * sums, const T *colour, GLOBAL const T *in,
                             const PARAMETERS *p, dim_t x, dim_t y, int channels) {
    dim_t last_row = p->in.dims.n[0] - 1, last_column = p->in.dims.n[1] - 1;
    dim_t bottom = within(x + p->radius, 0, last_row),
          right = within(y + p->radius, 0, last_column);
    for (dim_t row = within(x - p->radius, 0, last_row); row <= bottom; row++) {
        for (dim_t column = within(y - p->radius, 0, last_column); column <= right; column++) {
            T gaps[3], squares = 0;
            for (int c = 0; c < channels; c++) {
                gaps[c] = in[OFFSET(p->in.strides, row, column, c, 0)] - colour[c];
                squares += gaps[c] * gaps[c];
            }
            if (!(squares <= NAME(parameter)(p->reach))) continue;
            sums->similar++, sums->rows += row, sums->columns += column;
            for (int c = 0; c < channels; c++) sums->drift[c] += gaps[c];
        }
    }
}

// `channels` is a constant wherever this is inlined. `out` is the pixel's first channel.
INLINE void NAME(filter)(GLOBAL T *out, GLOBAL const T *in, const PARAMETERS *p, dim_t x, dim_t y,
                         int channels) {
    T colour[3];
    for (int c = 0; c < channels; c++) colour[c] = in[OFFSET(p->in.strides, x, y, c, 0)];
    for (dim_t iteration = 0; iteration < p->iterations; iteration++) {
        NAME(Sums) sums = {0, 0, 0, {0, 0, 0}};
        NAME(add_window)(&sums, colour, in, p, x, y, channels);
        if (!NAME(move_to_mean)(colour, &x, &y, &sums, channels, p->whole)) break;
    }
    for (int c = 0; c < channels; c++) out[packed_offset(p->in.dims, 0, 0, c, 0)] = colour[c];
}

ELEMENT {
    in += OFFSET(p->in.strides, 0, 0, z, w);
    out += packed_offset(p->in.dims, x, y, z, w);
    if (p->channels == 3) NAME(filter)(out, in, p, x, y, 3);
    else NAME(filter)(out, in, p, x, y, 1);
}

#endif
