// The handles by which the user holds arrays.
#pragma once

#include "backend/common/array/array.h"
#include "backend/common/runtime/handle.h"

extern HandleTable array_handles;

bool array_handle_is_live(const void *handle);

// The bindings' arrays, in a list that lasts as long and has room for one more; null on failure.
Array **arrays_of(Call *call, Bindings bindings);

// The pending operations of the array's shape among this thread's newest handles, as many of those
// as cost little to look at beside a pass over it. They come as from arrays_of.
int arrays_near(Call *call, const Array *array, Array ***held);
