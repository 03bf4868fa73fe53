// Convolution of arrays of any types: what to sum in, and how to get back.
//
// The result has the signal's type, made complex if a filter is. Integers wrap.
#pragma once

#include "ops/signal/convolve.h"

// `convolve`. The signal itself if it or the filter is empty.
Array *convolve_any_types(Call *call, Array *signal, Array *filter, int rank, ConvolvePart part,
                          af_conv_domain domain);

// `convolve_separable`. The signal may be empty.
Array *convolve_separable_any_types(Call *call, Array *signal, Array *along_0, Array *along_1,
                                    ConvolvePart part);
