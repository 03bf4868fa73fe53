// Compares a template with the window that starts at each pixel. The image is padded so that the
// windows lie inside it. The template is contiguous.
// Types: f32 f64
#include "backend/kernels/image/frame.h"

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

#include "backend/kernels/support/operations.h"

#define PARAMETERS MatchParameters
#define BUFFERS(X) X(T, out) X(const T, in) X(const T, pattern)

INLINE T NAME(plus_square)(T total, T a) { return MULTIPLY_ADD(a, a, total); }

// Adds the term of one pixel. The template comes already adjusted: less its mean, or divided by it,
// and for a correlation divided by its norm. The window's mean then stands in for the template's.
INLINE T NAME(plus_term)(T total, T pixel, T wanted, T mean, int measure, int adjustment) {
    if (measure == MATCH_CORRELATION) return MULTIPLY_ADD(pixel - mean, wanted, total);
    if (adjustment != MATCH_AS_IS)
        wanted = adjustment == MATCH_BY_MEAN ? mean * wanted : mean + wanted;
    T gap = pixel - wanted;
    if (measure == MATCH_ABSOLUTE) return total + MATH(fabs)(gap);
    return adjustment == MATCH_AS_IS ? NAME(plus_square)(total, gap) : total + gap * gap;
}

// Infinity, which no correlation is, stands for squares that have overflowed or underflowed.
INLINE T NAME(normalised)(T total, T energy) {
    T score = energy == 0 ? 0 : total / MATH(sqrt)(energy);
    score = score > 1 ? 1 : score < -1 ? -1 : score;
    bool lost = (energy == GREATEST) | ((energy < 0x1p24F / GREATEST_SCALE) & (total != 0));
    return lost ? GREATEST : score;
}

// Of the window times a factor.
INLINE T NAME(score)(GLOBAL const T *window, GLOBAL const T *pattern, const PARAMETERS *p,
                     int measure, int adjustment, T factor) {
    T mean = 0, total = 0, energy = 0;
    if (adjustment != MATCH_AS_IS) {
        for (dim_t column = 0; column < p->columns; column++)
            for (dim_t row = 0; row < p->rows; row++)
                mean += factor * window[row + column * p->in.strides.n[1]];
        mean /= (T)(p->rows * p->columns);
    }
    for (dim_t column = 0; column < p->columns; column++) {
        for (dim_t row = 0; row < p->rows; row++) {
            T pixel = factor * window[row + column * p->in.strides.n[1]],
              wanted = pattern[row + column * p->rows];
            total = NAME(plus_term)(total, pixel, wanted, mean, measure, adjustment);
            energy = NAME(plus_square)(energy, pixel - mean);
        }
    }
    return measure == MATCH_CORRELATION ? NAME(normalised)(total, energy) : total;
}

// A correlation does not depend on the window's scale. One with an infinite pixel is NaN.
INLINE T NAME(rescaled_correlation)(GLOBAL const T *window, GLOBAL const T *pattern,
                                    const PARAMETERS *p) {
    T peak = 0;
    for (dim_t column = 0; column < p->columns; column++)
        for (dim_t row = 0; row < p->rows; row++)
            peak = NAME(GREATER)(peak, MATH(fabs)(window[row + column * p->in.strides.n[1]]));
    T score =
        NAME(score)(window, pattern, p, MATCH_CORRELATION, p->adjustment, NAME(unit_scale)(peak));
    return score == GREATEST ? NAN : score;
}

// The commonest methods are constants, which takes the choices out of their loops.
ELEMENT {
    in += OFFSET(p->in.strides, x, y, z, w);
    bool as_is = p->adjustment == MATCH_AS_IS;
    if (as_is && p->measure == MATCH_ABSOLUTE)
        out[i] = NAME(score)(in, pattern, p, MATCH_ABSOLUTE, MATCH_AS_IS, 1);
    else if (as_is && p->measure == MATCH_SQUARED)
        out[i] = NAME(score)(in, pattern, p, MATCH_SQUARED, MATCH_AS_IS, 1);
    else out[i] = NAME(score)(in, pattern, p, p->measure, p->adjustment, 1);
    if (p->measure == MATCH_CORRELATION && out[i] == GREATEST)
        out[i] = NAME(rescaled_correlation)(in, pattern, p);
}

#endif
