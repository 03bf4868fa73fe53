// Owners of the arrays that a thread makes, for scopes. A thread's latest owner gets its new
// handles.
#pragma once

#include "backend/common/runtime/call.h"
#include "base/pointer_map.h"
#include "base/ring.h"

// Starts zeroed. Any thread may use one.
typedef struct {
    Ring link;
    _Atomic unsigned long thread; // whose arrays it gets; 0 until it starts or ends
    PointerMap handles;           // some of which the user may have released since
    size_t sweep_at;              // the count at which those are dropped
} Owner;

// Makes it the calling thread's latest, unless it is among that thread's already. Gives false if it
// is another's.
bool owner_start(Owner *owner);

// Releases its arrays. It must not have ended before.
void owner_end(Call *call, Owner *owner);

// Gives a new handle to the calling thread's latest owner, if there is one.
void owner_adopt(Call *call, af_array handle);

// If the owner has the array, passes it to the owner before it, or else to the user.
void owner_pass_on(Call *call, Owner *owner, af_array handle);

// Takes the array from whichever of the calling thread's owners has it.
void owner_give_up(const void *handle);
