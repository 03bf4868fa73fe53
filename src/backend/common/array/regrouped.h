// The copy as CSR that a sparse array keeps for its products, of itself or of its transpose. It is
// a cache, and goes when memory is wanted.
#pragma once

#include "backend/common/array/array.h"

// Held by the call; null if there is none.
Array *regrouped_find(Call *call, Array *sparse, bool transposed);

// Does nothing if another thread was first.
void regrouped_keep(Array *sparse, bool transposed, Array *copy);

// Lets go of those on a device. Gives whether there were any.
bool regrouped_collect(const char *name, int device);
