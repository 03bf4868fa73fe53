// Compares a template with the window that starts at each pixel. The image is padded so that whole
// strips of windows lie inside it. The template is contiguous.
// Types: f32 f64
#include "backend/kernels/support/strip.h"

#ifndef TYPE

typedef enum { MATCH_ABSOLUTE, MATCH_SQUARED, MATCH_CORRELATION } MatchMeasure;
typedef enum { MATCH_AS_IS, MATCH_LESS_MEAN, MATCH_BY_MEAN } MatchAdjustment;

typedef struct {
    Frame in;
    Shape out_dims;
    dim_t rows, columns; // of the template
    int32_t measure, adjustment;
} MatchParameters;

KERNEL(match);

#else

#define PARAMETERS MatchParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const T, pattern)

// Runs the statement for each pixel of the template, `wanted`, and of each window, `pixel`.
#define EACH_PAIR(statement)                                                                       \
    for (dim_t column = 0; column < p->columns; column++) {                                        \
        for (dim_t row = 0; row < p->rows; row++) {                                                \
            T wanted = pattern[row + column * p->rows];                                            \
            GLOBAL const T *pixels = in + row + column * p->in.strides.n[1];                       \
            EACH_LANE (k, STRIP) {                                                                 \
                T pixel = pixels[k];                                                               \
                (void)wanted;                                                                      \
                statement;                                                                         \
            }                                                                                      \
        }                                                                                          \
    }

INLINE T NAME(plus_square)(T total, T a) { return MULTIPLY_ADD(a, a, total); }

// The template comes already adjusted: less its mean, or divided by it, and for a correlation
// divided by its norm. The window's mean then stands in for the template's.
ELEMENT {
    enum { STRIP = STRIP_OF(SHORT_STRIP) };
    dim_t first = x * STRIP;
    in += first + OFFSET(p->in.strides, 0, y, z, w);
    T total[STRIP] = {0}, mean[STRIP] = {0};
    if (p->adjustment != MATCH_AS_IS) {
        EACH_PAIR(mean[k] += pixel)
        EACH_LANE (k, STRIP) mean[k] /= (T)(p->rows * p->columns);
    }
    if (p->measure == MATCH_CORRELATION) {
        T energy[STRIP] = {0};
        EACH_PAIR(total[k] = MULTIPLY_ADD(pixel - mean[k], wanted, total[k]);
                  energy[k] = NAME(plus_square)(energy[k], pixel - mean[k]))
        EACH_LANE (k, STRIP) total[k] = energy[k] == 0 ? 0 : total[k] / MATH(sqrt)(energy[k]);
    } else if (p->adjustment == MATCH_AS_IS) {
        if (p->measure == MATCH_SQUARED)
            EACH_PAIR(total[k] = NAME(plus_square)(total[k], pixel - wanted))
        else EACH_PAIR(total[k] += MATH(fabs)(pixel - wanted))
    } else {
        int scaled = p->adjustment == MATCH_BY_MEAN, squared = p->measure == MATCH_SQUARED;
        EACH_PAIR(T gap = pixel - (scaled ? mean[k] * wanted : mean[k] + wanted);
                  total[k] += squared ? gap * gap : MATH(fabs)(gap))
    }
    int count = strip_count(STRIP, first, p->out_dims.n[0]);
    out += packed_offset(p->out_dims, first, y, z, w);
    for (int k = 0; k < count; k++) out[k] = total[k];
}

#endif
