// Convolving a large signal of integers or f16 a strip at a time, because its sums and spectra are
// of a type many times as wide.
#pragma once

#include "ops/signal/convolve.h"

typedef Array *Convolver(Call *call, Array *signal, const void *context);

// What `convolver` gives for the whole signal. It convolves by a filter of this shape, as
// `convolve` does with this rank and part, which is not CONVOLVE_VALID.
Array *convolve_by_strips(Call *call, Array *signal, Shape filter, int rank, ConvolvePart part,
                          Convolver *convolver, const void *context);
