// When convolving through spectra would give more than rounding errors. A transform spreads NaN and
// infinity, may overflow where the sums would not, and errs in proportion to the largest element.
//
// The results are one b8 element on the device. The first `rank` dimensions are convolved.
#pragma once

#include "backend/common/array/array.h"

// For whole numbers, which must come out exactly, `digits` bounds those of a product of a sample
// and a tap, and a transform has `points`. For others it is 0. Null where they alone rule it out.
Array *spectra_would_err(Call *call, Array *signal, Array *filter, int rank, int digits,
                         double points);

// A view of a few hundred elements of each signal, at even steps.
Array *thinned(Call *call, Array *a, int rank);

// Whether, in any signal, the sizes above 0 and below the signal's bound clearly outnumber those
// above it.
Array *is_mostly_below(Call *call, Array *sizes, Array *bounds, int rank);
