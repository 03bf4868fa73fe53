// Reads a vector of each window's rows at once, which may pass into a column's padding.
// Types: f32 f64
#include "backend/cpu/kernels/strip.h"

#ifndef TYPE

OVERRIDE_LAUNCH { return true; }

#else

// The value or 0, by its bits: the compiler would turn several choices into one branch.
INLINE T NAME(kept)(T value, int32_t keep) {
    union {
        T value;
        WRAPPING bits;
    } both = {value};
    both.bits &= -(WRAPPING)keep;
    return both.value;
}

// `channels` is a constant wherever this is inlined.
INLINE void NAME(converge)(T *colour, const T *in, const PARAMETERS *p, dim_t x, dim_t y,
                           int channels) {
    enum { LANES = MEAN_SHIFT_PADDING };
    Shape strides = p->in.strides;
    dim_t last_row = p->in.dims.n[0] - 1, last_column = p->in.dims.n[1] - 1;
    T reach = NAME(parameter)(p->reach);
    for (int c = 0; c < channels; c++) colour[c] = in[OFFSET(strides, x, y, c, 0)];
    for (dim_t iteration = 0; iteration < p->iterations; iteration++) {
        dim_t top = within(x - p->radius, 0, last_row), bottom = within(x + p->radius, 0, last_row);
        dim_t right = within(y + p->radius, 0, last_column);
        int32_t counts[LANES];
        uint32_t column_sums[LANES];
        T drifts[3][LANES] = {{0}};
        dim_t left = within(y - p->radius, 0, last_column), similar = 0, rows = 0, columns = 0;
        for (dim_t row = top; row <= bottom; row += LANES) {
            int32_t wanted = (int32_t)within(bottom + 1 - row, 0, LANES);
            const T *pixels = in + row + left * strides.n[1];
            EACH_LANE (k, LANES) counts[k] = 0, column_sums[k] = 0;
            for (int32_t column = 0; column <= right - left; column++, pixels += strides.n[1]) {
                EACH_LANE (k, LANES) {
                    T first = pixels[k] - colour[0];
                    T second = channels > 1 ? pixels[k + strides.n[2]] - colour[1] : 0;
                    T third = channels > 1 ? pixels[k + 2 * strides.n[2]] - colour[2] : 0;
                    T distance = first * first;
                    if (channels > 1) distance = distance + second * second + third * third;
                    int32_t near = (distance <= reach) & (k < wanted);
                    drifts[0][k] += NAME(kept)(first, near);
                    if (channels > 1) drifts[1][k] += NAME(kept)(second, near);
                    if (channels > 1) drifts[2][k] += NAME(kept)(third, near);
                    counts[k] += near;
                    column_sums[k] += column & -near;
                }
            }
            for (int k = 0; k < wanted; k++) {
                similar += counts[k];
                rows += counts[k] * (row + k);
                columns += column_sums[k];
            }
        }
        NAME(Sums) sums = {similar, rows, columns + similar * left};
        for (int k = 0; k < LANES; k++)
            for (int c = 0; c < channels; c++) sums.drift[c] += drifts[c][k];
        if (!NAME(move_to_mean)(colour, &x, &y, &sums, channels, p->whole)) return;
    }
}

OVERRIDE_ELEMENT {
    T colour[3];
    in += OFFSET(p->in.strides, 0, 0, z, w);
    if (p->channels == 3) NAME(converge)(colour, in, p, x, y, 3);
    else NAME(converge)(colour, in, p, x, y, 1);
    for (int c = 0; c < p->channels; c++)
        out[packed_offset(p->in.dims, x, y, z + c, w)] = colour[c];
}

#endif
