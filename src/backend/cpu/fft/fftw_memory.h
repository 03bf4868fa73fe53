// FFTW's allocator, for the copy of FFTW that is linked in. FFTW aborts if it is given null, so a
// refusal jumps out of it instead.
#pragma once

#include <stdbool.h>

// Calls a function that enters FFTW, and gives whether it finished. If it did not, and its
// allocations are `temporary`, they are freed.
bool fftw_attempt(void (*function)(void *context), void *context, bool temporary);
