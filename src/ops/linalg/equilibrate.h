// Equilibration of square matrices, before they are factored.
#pragma once

#include "backend/common/array/array.h"

typedef struct {
    Array *matrix;         // a contiguous copy, which may be factored in place
    Array *rows, *columns; // the powers of two that it was multiplied by; null for none
} Equilibrated;

// Scales only a batch in which some matrix needs it. Waits for the device.
Equilibrated equilibrate(Call *call, Array *a);
