// Who else sees an array's elements, and getting them out of the way of a write.
//
// Where a function takes an array with its handle, the call must hold the array exactly once.
#pragma once

#include "backend/common/array/handles.h"

// Whether only this call and the handle, with its twins or without, can see the array's elements,
// so that they may be changed in place. A deferred reduction is no hindrance: it is stored.
bool is_unshared(const Array *array, af_array handle, bool with_twins);

// Whether the user watches the array's memory, which must therefore go on showing the handle's
// value: it is exposed, or was locked through this handle.
bool is_anchored(const Array *array, af_array handle);

// Whether writing to the one could change the other.
bool may_overlap(const Array *a, const Array *b);

// `a`, or a copy if it may overlap `target`.
Array *apart_from(Call *call, Array *a, const Array *target);

// Tries to leave `handle` and this call as the array's only holders, where that is less work than
// copying it: small views get copies, and small results of large inputs are evaluated. No value
// changes. The call must hold nothing else that shares the array.
void part_from_holders(Call *call, Array *array, af_array handle);

// Whether the Array depends on the Buffer, in any way.
HandleFilter holds_buffer;
