// Undoing a known blur, by way of spectra.
//
// The images and the point spread function, which is a single one, are real and not empty.
#pragma once

#include "backend/common/array/array.h"

// Landweber's iteration, in time that grows with the logarithm of `iterations`.
Array *landweber(Call *call, Array *image, Array *psf, unsigned iterations, double relaxation);

Array *richardson_lucy(Call *call, Array *image, Array *psf, unsigned iterations);

// The inverse filter with Tikhonov's regularisation.
Array *tikhonov(Call *call, Array *image, Array *psf, double gamma);
