// The list of reductions that are left pending, in case a sibling or a consumer can share their
// pass. Such an array is small and what it reads is large, so none is left for long: the start of
// each call stores those that alone keep an input alive, or that have waited too long.
#pragma once

#include "backend/common/array/array.h"

extern atomic_int deferred_count;

// Lists a pending reduction, or evaluates it if there is no room.
void deferred_add(Call *call, Array *reduction);

// Adds to the one reduction in `group` others that can share its pass, up to `most` in all, and has
// the call hold them. Gives the new count.
int deferred_siblings(Call *call, Array **group, int count, int most);

// Lets go of those that have been stored, or that nothing else holds.
void deferred_sweep(void);

// These report no failure: a reduction then stays pending, and fails for whoever needs it.

// For the start of a call.
void deferred_settle(const char *name);

// Stores those that read the buffer, or with null all of them.
void deferred_store(const char *name, const Buffer *buffer);
