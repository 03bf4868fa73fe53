// Fits a quadratic to each extremum of the grid, as Brown and Lowe do, and moves to the point that
// is nearest its peak. It gives that point, or else the keypoint there. One that wanders off, is
// faint or lies on an edge gives NO_EXTREMUM, or a keypoint of zeros.
// Types: f32
#include "backend/kernels/vision/octave.h"

#ifndef TYPE

#define NO_EXTREMUM 0xFFFFFFFFU

KERNEL(fit_extrema);

typedef struct {
    float offsets[3]; // of the peak: down, across and in scale
    float contrast;
    bool is_edge;
} Quadratic;

INLINE Quadratic quadratic_at(GLOBAL const float *at, const Octave *octave) {
    const dim_t steps[3] = {1, octave->pitch, octave->plane};
    // mixed[d] is the second derivative along the two other dimensions.
    float value = difference_at(at, octave), slope[3], pure[3], mixed[3];
    EACH_UNROLLED (d, 3) {
        dim_t a = steps[(d + 1) % 3], b = steps[(d + 2) % 3];
        float before = difference_at(at - steps[d], octave);
        float after = difference_at(at + steps[d], octave);
        slope[d] = (after - before) / 2;
        pure[d] = (after - value) + (before - value);
        mixed[d] = ((difference_at(at + a + b, octave) - difference_at(at + a - b, octave)) -
                    (difference_at(at - a + b, octave) - difference_at(at - a - b, octave))) /
                   4;
    }
    // The Hessian's cofactors, laid out likewise.
    float pure_minor[3], mixed_minor[3];
    EACH_UNROLLED (d, 3) {
        int a = (d + 1) % 3, b = (d + 2) % 3;
        pure_minor[d] = pure[a] * pure[b] - mixed[d] * mixed[d];
        mixed_minor[d] = mixed[a] * mixed[b] - pure[d] * mixed[d];
    }
    float determinant =
        pure[0] * pure_minor[0] + mixed[2] * mixed_minor[2] + mixed[1] * mixed_minor[1];
    Quadratic fit;
    EACH_UNROLLED (d, 3) {
        int a = (d + 1) % 3, b = (d + 2) % 3;
        fit.offsets[d] =
            -(pure_minor[d] * slope[d] + mixed_minor[b] * slope[a] + mixed_minor[a] * slope[b]) /
            determinant;
        value += slope[d] * fit.offsets[d] / 2;
    }
    float trace = pure[0] + pure[1], ratio = octave->edge_ratio;
    fit.contrast = FLOAT_MATH(fabs)(value);
    fit.is_edge = !(trace * trace < (ratio + 2 + 1 / ratio) * pure_minor[2]);
    return fit;
}

// Moves `at`, a row, column and layer of the grid, and gives whether it has come to rest. A peak
// may be a little more than half a step away, lest it be sent back and forth between two points.
INLINE bool settle(dim_t *at, Quadratic *fit, GLOBAL const float *stack, const Octave *octave) {
    const dim_t border = OCTAVE_BORDER;
    const dim_t ends[3] = {octave->rows - 2 * border, octave->columns - 2 * border, octave->layers};
    for (int move = 0; move < 5; move++) {
        *fit = quadratic_at(stack + grid_offset(octave, at[0], at[2], at[1]), octave);
        bool rests = true;
        EACH_UNROLLED (d, 3) {
            if (FLOAT_MATH(fabs)(fit->offsets[d]) < 0.6F) continue;
            rests = false;
            at[d] += fit->offsets[d] > 0 ? 1 : -1;
            if (at[d] < 0 || at[d] >= ends[d]) return false;
        }
        if (rests) return true;
    }
    return false;
}

#else

#define PARAMETERS Octave
#define BUFFERS(X) X(uint32_t, settled) X(T, keys) X(const uint32_t, positions) X(const T, stack)

ELEMENT {
    uint32_t rows = (uint32_t)p->rows - 2 * OCTAVE_BORDER, layers = (uint32_t)p->layers;
    uint32_t position = positions[i];
    dim_t at[3] = {position % rows, position / rows / layers, position / rows % layers};
    Quadratic fit;
    bool good = position != NO_EXTREMUM && settle(at, &fit, stack, p) && !fit.is_edge &&
                fit.contrast >= p->least_contrast;
    if (settled) {
        settled[i] = good ? (uint32_t)(at[0] + rows * (at[2] + layers * at[1])) : NO_EXTREMUM;
        return;
    }
    keys += i * KEY_FIELDS;
    for (int k = 0; k < KEY_FIELDS; k++) keys[k] = 0;
    if (!good) return;
    keys[KEY_X] = (T)(at[1] + OCTAVE_BORDER) + fit.offsets[1];
    keys[KEY_Y] = (T)(at[0] + OCTAVE_BORDER) + fit.offsets[0];
    keys[KEY_LAYER] = (T)(at[2] + 1);
    keys[KEY_SIGMA] = p->sigma * MATH(exp2)((keys[KEY_LAYER] + fit.offsets[2]) / (T)layers);
    keys[KEY_CONTRAST] = fit.contrast;
    keys[KEY_COSINE] = 1;
}

#endif
