// Transforms of one contiguous line, through the FFTW interface.
#pragma once

#include "backend/common/fft.h"

enum { LINE_ALIGNMENT = 16 };

// A plan for one line, which any number of threads may run at once; null on failure. A `threaded`
// one spreads that line over the pool.
void *line_plan(Call *call, FftKind kind, af_dtype type, dim_t length, bool threaded);

// `in` and `out` are distinct and aligned. Only FFT_REAL_INVERSE overwrites `in`.
void line_transform(void *plan, FftKind kind, af_dtype type, void *in, void *out);
