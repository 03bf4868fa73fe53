// The handles by which the user holds arrays.
#pragma once

#include "backend/common/array/array.h"
#include "backend/common/runtime/handle.h"

extern HandleTable array_handles;

// The arrays of the newest handles, as many as cost little to look at beside a pass over `array`.
// The call holds them, and the list has room for one more.
int arrays_near(Call *call, const Array *array, Array ***held);
