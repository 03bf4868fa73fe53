// NumPy's .npy files, in which element [i, j] is element (i, j).
#pragma once

#include "backend/common/array/array.h"

Array *npy_load(Call *call, const char *path);

// A failure leaves the old file whole.
void npy_save(Call *call, const char *path, Array *a);
