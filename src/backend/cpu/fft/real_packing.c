// Elements k and h - k of the spectrum are made from each other, by a rotation that is the product
// of a coarse and a fine step.
#include "backend/cpu/fft/real_packing.h"

#include <complex.h>
#include <math.h>

#include "backend/cpu/pool.h"

enum { FINE_STEPS = 128, PAIRS_PER_TASK = 64 * FINE_STEPS };

typedef struct {
    af_dtype type;
    void *line;
    dim_t half;
    double angle, factor;
    double complex fine[FINE_STEPS];
} Tangle;

static double complex element(const Tangle *tangle, dim_t k) {
    if (tangle->type == c32) return ((float complex *)tangle->line)[k];
    return ((double complex *)tangle->line)[k];
}

static void set_element(const Tangle *tangle, dim_t k, double complex value) {
    if (tangle->type == c32) ((float complex *)tangle->line)[k] = (float complex)value;
    else ((double complex *)tangle->line)[k] = value;
}

// C's own product checks for infinities.
static double complex times(double complex a, double complex b) {
    return __builtin_complex(creal(a) * creal(b) - cimag(a) * cimag(b),
                             creal(a) * cimag(b) + cimag(a) * creal(b));
}

static void untangle_pairs(void *context, dim_t begin, dim_t end) {
    const Tangle *tangle = context;
    for (dim_t first = begin; first < end; first += FINE_STEPS) {
        double complex coarse =
            cexp(tangle->angle * (double)first * I) * I * copysign(tangle->factor, tangle->angle);
        for (dim_t k = first; k < MINIMUM(first + FINE_STEPS, end); k++) {
            double complex a = element(tangle, k), b = conj(element(tangle, tangle->half - k));
            double complex even = (a + b) * tangle->factor;
            double complex odd = times(a - b, times(coarse, tangle->fine[k - first]));
            set_element(tangle, k, even + odd);
            set_element(tangle, tangle->half - k, conj(even - odd));
        }
    }
}

void untangle(const FftShape *shape, void *line) {
    bool forward = shape->kind == FFT_REAL_FORWARD;
    dim_t half = shape->lengths[0] / 2;
    Tangle tangle = {shape->type, line, half, (forward ? -M_PI : M_PI) / (double)half,
                     forward ? 0.5 : 1};
    for (int k = 0; k < FINE_STEPS; k++) tangle.fine[k] = cexp(tangle.angle * k * I);
    if (forward) {
        set_element(&tangle, half, element(&tangle, 0));
    } else {
        set_element(&tangle, 0, creal(element(&tangle, 0)));
        set_element(&tangle, half, creal(element(&tangle, half)));
    }
    parallel_for(half / 2 + 1, PAIRS_PER_TASK, untangle_pairs, &tangle);
}
