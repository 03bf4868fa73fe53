// FFTW's plans for contiguous lines, one after another.
#pragma once

#include "backend/interface/fft.h"

// Null on failure. With more than one piece, the pool's threads share the line.
void *plan_fftw(Call *call, FftKind kind, af_dtype type, dim_t length, dim_t lines, int pieces);
void destroy_fftw(void *plan, af_dtype type);

// `in` and `out` are distinct, and aligned to 16 bytes. Only FFT_REAL_INVERSE overwrites `in`.
void run_fftw(void *plan, FftKind kind, af_dtype type, void *in, void *out);
