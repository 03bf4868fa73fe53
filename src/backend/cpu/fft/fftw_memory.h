// FFTW's allocator, for the copy of FFTW that is linked in. FFTW aborts if it is given null, so a
// refusal jumps out of it instead.
#pragma once

#include <stdbool.h>

// Calls a function that enters FFTW, and gives whether it finished. `running` is the plan
// that it runs, or null if it plans. A run's allocations are temporary, and are freed if it did
// not.
bool fftw_attempt(void (*function)(void *context), void *context, void *running);

// That of this thread's innermost attempt.
void *fftw_running(void);
