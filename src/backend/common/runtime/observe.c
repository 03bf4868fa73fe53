// Telling those who follow handles of each one that is made or ended.
#include "backend/common/runtime/observe.h"

atomic_bool handles_are_observed;

void *observe_made(Call *call, HandleTable *table, void *handle) { return handle; }

void observe_ended(const void *handle) {}
