// The split step of a real FFT (Cooley, Lewis and Welch, 1970). Elements k and h - k of the
// spectrum are made from each other. Their twiddle factor is the product of a coarse and a fine
// one.
#include "backend/cpu/fft/real_packing.h"

#include <complex.h>
#include <math.h>

#include "backend/host/pool.h"

enum { FINE_STEPS = 128, PAIRS_PER_TASK = 64 * FINE_STEPS };

typedef struct {
    af_dtype type;
    void *line;
    dim_t half;
    double angle, factor;
    double complex fine_twiddles[FINE_STEPS];
} Split;

static double complex element(const Split *split, dim_t k) {
    if (split->type == c32) return ((float complex *)split->line)[k];
    return ((double complex *)split->line)[k];
}

static void set_element(const Split *split, dim_t k, double complex value) {
    if (split->type == c32) ((float complex *)split->line)[k] = (float complex)value;
    else ((double complex *)split->line)[k] = value;
}

// C's own product checks for infinities.
static double complex times(double complex a, double complex b) {
    return __builtin_complex(creal(a) * creal(b) - cimag(a) * cimag(b),
                             creal(a) * cimag(b) + cimag(a) * creal(b));
}

static void split_pairs(void *context, dim_t begin, dim_t end) {
    const Split *split = context;
    for (dim_t first = begin; first < end; first += FINE_STEPS) {
        double complex coarse_twiddle =
            cexp(split->angle * (double)first * I) * I * copysign(split->factor, split->angle);
        for (dim_t k = first; k < MINIMUM(first + FINE_STEPS, end); k++) {
            double complex a = element(split, k), b = conj(element(split, split->half - k));
            double complex even = (a + b) * split->factor;
            double complex odd =
                times(a - b, times(coarse_twiddle, split->fine_twiddles[k - first]));
            set_element(split, k, even + odd);
            set_element(split, split->half - k, conj(even - odd));
        }
    }
}

void real_fft_split(const FftShape *shape, void *line) {
    bool forward = shape->kind == FFT_REAL_FORWARD;
    dim_t half = shape->lengths[0] / 2;
    Split split = {shape->type, line, half, (forward ? -M_PI : M_PI) / (double)half,
                   forward ? 0.5 : 1};
    for (int k = 0; k < FINE_STEPS; k++) split.fine_twiddles[k] = cexp(split.angle * k * I);
    if (forward) {
        set_element(&split, half, element(&split, 0));
    } else {
        set_element(&split, 0, creal(element(&split, 0)));
        set_element(&split, half, creal(element(&split, half)));
    }
    parallel_for(half / 2 + 1, PAIRS_PER_TASK, split_pairs, &split);
}
