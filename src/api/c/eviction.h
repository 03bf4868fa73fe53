// Clearing a buffer for a write that cannot go to a copy: one through a view, or to locked memory.
#pragma once

#include "backend/common/array/handles.h"

// Leaves the stored array's buffer to the handle and its relatives, whatever that costs: pending
// results are evaluated, and other arrays get copies. No value changes. Gives the handle's array,
// which is another one only if the family has had to move instead. The call must hold `array`
// exactly once, and should hold nothing else that shares it.
Array *evict_strangers(Call *call, Array *array, af_array handle, Relation relation);

// is_unshared without the twins, once the strangers to an array that is anchored have been evicted.
bool claim_alone(Call *call, Array *array, af_array handle);
