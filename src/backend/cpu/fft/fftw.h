// FFTW's plans for contiguous lines, one after another.
#pragma once

#include "backend/interface/fft.h"

typedef struct FftwPlan FftwPlan;

// Null on failure. With more than one piece, the pool's threads may share the line.
FftwPlan *plan_fftw(Call *call, FftKind kind, af_dtype type, dim_t length, dim_t lines, int pieces);
void destroy_fftw(FftwPlan *plan);

// `in` and `out` are distinct, and aligned to 16 bytes. Only FFT_REAL_INVERSE overwrites `in`.
void run_fftw(FftwPlan *plan, void *in, void *out);

// Fails the call if a run since the last check was left unfinished for lack of memory.
void check_fftw(Call *call, FftwPlan *plan);
