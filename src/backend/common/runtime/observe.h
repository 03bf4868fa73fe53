// Telling those who follow handles, such as the leak report, of each one that is made or ended.
#pragma once

#include <stdatomic.h>

#include "backend/common/runtime/handle.h"

// Set once anything follows handles, and never cleared.
extern atomic_bool handles_are_observed;

void *observe_made(Call *call, HandleTable *table, void *handle);
void observe_ended(const void *handle);

// Passes on a new handle, or null. If it cannot be noted, it is ended and the call fails. Neither
// this nor handle_was_ended may be called under a table's lock.
static inline void *handle_was_made(Call *call, HandleTable *table, void *handle) {
    bool observed = atomic_load_explicit(&handles_are_observed, memory_order_relaxed);
    return UNLIKELY(observed) && handle ? observe_made(call, table, handle) : handle;
}

static inline void handle_was_ended(const void *handle) {
    if (UNLIKELY(atomic_load_explicit(&handles_are_observed, memory_order_relaxed)))
        observe_ended(handle);
}
