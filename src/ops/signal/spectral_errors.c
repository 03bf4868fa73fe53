// When convolving through spectra would give more than rounding errors.
#include "ops/signal/spectral_errors.h"

#include <math.h>

#include "ops/core/layout.h"
#include "ops/core/reduce.h"
#include "ops/core/scaling.h"

enum { SUM_MARGIN = 34 }; // the binades by which a transform's sums may differ from their terms

// The greatest of each signal, where NaN counts as infinite.
static Array *peaks_of(Call *call, Array *a, int rank) {
    Array *peaks =
        choose(call, is_nan(call, a), real_number(call, a, INFINITY), size_of_parts(call, a));
    if (shape_above(a->dims, rank - 1) == 1) return maximum(call, peaks, EVERY_DIM, NULL);
    for (int d = 0; d < rank; d++) peaks = maximum(call, peaks, d, NULL);
    return peaks;
}

Array *thinned(Call *call, Array *a, int rank) {
    for (int d = 0; d < rank; d++) {
        dim_t length = a->dims.n[d], most = rank == 1 ? 256 : rank == 2 ? 16 : 6;
        dim_t step = MAXIMUM(length / most, rank == 1 ? 8 : 1) | 1;
        a = slice(call, a, d, 0, DIVIDE_UP(length, step), step);
    }
    return a;
}

Array *is_mostly_below(Call *call, Array *sizes, Array *bounds, int rank) {
    Array *votes = choose(call, binary(call, OP_LESS, sizes, bounds), number(call, sizes, 1),
                          number(call, sizes, -1));
    votes = choose(call, sizes, votes, sizes);
    for (int d = 0; d < rank; d++) votes = sum(call, votes, d);
    Array *margin = number(call, votes, (double)shape_below(sizes->dims, rank) / 8);
    return any_true(call, binary(call, OP_LESS, margin, votes), EVERY_DIM);
}

Array *spectra_would_err(Call *call, Array *signal, Array *filter, int rank, int digits,
                         double points) {
    // The error is a few roundings of the product of the two Euclidean lengths.
    double exact_below = ldexp(1, type_digits(signal->type) - 6) /
                         sqrt(points * (double)shape_below(filter->dims, rank));
    if (digits && ldexp(1, digits) < exact_below) return NULL;
    Array *samples = peaks_of(call, signal, rank), *taps = peaks_of(call, filter, rank);
    Array *products = multiply(call, samples, taps);
    if (digits) {
        return any_true(call, binary(call, OP_LESS, number(call, products, exact_below), products),
                        EVERY_DIM);
    }
    Array *extreme =
        either(call, is_extreme(call, samples, SUM_MARGIN), is_extreme(call, taps, SUM_MARGIN));
    extreme = either(call, extreme, is_extreme(call, products, SUM_MARGIN));
    Array *drowned = scale(call, samples, type_is_double(signal->type) ? 0x1p-32 : 0x1p-16);
    return either(
        call, any_true(call, extreme, EVERY_DIM),
        is_mostly_below(call, size_of_parts(call, thinned(call, signal, rank)), drowned, rank));
}
