// Who else sees an array's elements, and getting them out of the way of a write.
#pragma once

#include "backend/common/array/array.h"

// Whether only this call and `handles` handles can see the array's elements, so that they may be
// changed in place. The call must hold the array exactly once. A deferred reduction is no
// hindrance: it is stored.
bool is_unshared(const Array *array, int handles);

// Tries to leave `handle` and this call as the array's only holders, where that is less work than
// copying it: small views get copies, and small results of large inputs are evaluated. No value
// changes. The call must hold the array exactly once, and nothing else that shares it.
void part_from_holders(Call *call, Array *array, af_array handle);

// Lets the buffer change without changing any result that has been asked for already.
void evaluate_readers(Call *call, const Buffer *buffer);
