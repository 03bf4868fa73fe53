// Fourier transforms of one contiguous line, or of a bundle of short ones.
#pragma once

#include "backend/cpu/fft/fftw.h"

enum { LINE_ALIGNMENT = 16 };

// Any number of threads may run one at once.
typedef struct {
    FftKind kind;
    af_dtype type;
    dim_t length;
    size_t scratch_bytes; // that each run needs
    FftwPlan *fftw;
    // Where `period` is not 0, the transform is a convolution, and `fftw` is for that length.
    dim_t period;
    void *chirp, *response;
} LinePlan;

bool line_is_short(dim_t length);

// Null on failure. Only short lines come several at once, one straight after another. A `threaded`
// plan spreads its line over the pool.
const LinePlan *line_plan(Call *call, FftKind kind, af_dtype type, dim_t length, dim_t lines,
                          bool threaded);

// `in`, `out` and `scratch` are distinct and aligned. Only FFT_REAL_INVERSE overwrites `in`. Follow
// a pass of these with check_fftw.
void line_transform(const LinePlan *plan, void *in, void *out, void *scratch);
