// A real line of 2h numbers can be transformed as h complex ones.
#pragma once

#include "backend/interface/fft.h"

// Turns their spectrum into the real line's, or for FFT_REAL_INVERSE back, in place. `line` has
// room for h + 1 elements.
void real_fft_split(const FftShape *shape, void *line);
