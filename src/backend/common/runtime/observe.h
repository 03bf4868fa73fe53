// Telling the leak report, the profiler and scopes of calls, handles and buffers. While none of
// them listens, that costs one test of a flag.
#pragma once

#include <stdatomic.h>

#include "backend/common/runtime/handle.h"

// Each is set once anything listens, and never cleared.
extern atomic_bool handles_are_observed, calls_are_observed;

// Reads the environment. Gives whether observe_buffer is to be called.
bool observe_start(Call *call);

// Gives whether the call is the user's own, and not a part of another. Its first temporary must
// then be observe_call_end.
bool observe_call(const char *name);
void observe_call_end(void *unused);

// Releases the call's temporaries, though the call goes on.
void call_start_afresh(Call *call);

// It may be called under the ledger's lock.
void observe_buffer(const void *buffer, bool allocated);

void *observe_made(Call *call, HandleTable *table, void *handle);
void observe_ended(const void *handle);

// For a new handle that the library will release, and at most lends to the user. It is then no
// leak, and no scope's.
void observe_lent(const void *handle);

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
