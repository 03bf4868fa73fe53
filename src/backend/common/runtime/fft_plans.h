// The cache of FFT plans that the backends share.
#pragma once

#include "backend/interface/fft.h"

// A length from `length` up that transforms quickly.
dim_t fft_fast_length(dim_t length);

// A plan that no other call has until this one ends or unwinds; null on failure.
void *fft_plan_borrow(Call *call, const FftShape *shape);

// Sets how many idle plans are kept.
void fft_plans_limit(size_t count);

// Destroys a device's idle plans. Gives whether there were any.
bool fft_plans_collect(int device);
