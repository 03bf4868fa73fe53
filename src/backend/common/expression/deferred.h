// Pending arrays that must not be left pending for ever.
//
// A large reduction is listed, in case a sibling or a consumer can share its pass, and is stored by
// the calls that wait for earlier ones.
//
// A hoard is memory that nothing keeps alive but pending results much smaller than it. The handles
// of results that could come to have one are watched. Hoards are looked for where they would begin
// to matter: before a large allocation, a failed one, or a report.
#pragma once

#include "backend/common/array/array.h"

enum {
    HOARD_FACTOR = 3, // times the size of the results
    LEAST_HOARD = 64 << 10,
};

extern atomic_int deferred_count;

// Lists a pending reduction, or evaluates it if there is no room.
void deferred_add(Call *call, Array *reduction);

// Adds to the one reduction in `group` others that can share its pass, up to `most` in all, and has
// the call hold them. Gives the new count.
int deferred_siblings(Call *call, Array **group, int count, int most);

// Lets go of the reductions that have been stored, or that nothing else holds. Gives whether there
// were any.
bool deferred_sweep(void);

// Whether a handle of the array is to be watched.
static inline bool needs_watching(const Array *array) {
    return (array->remaps || (array->input_bytes > LEAST_HOARD &&
                              array->input_bytes > HOARD_FACTOR * array_bytes(array))) &&
           !array_is_stored(array);
}

// Whether nothing holds the array but `holders` references and shifts, flips or tiles that are
// still pending.
bool deferred_maps_alone_hold(Call *call, Array *array, int holders);

// These report no failure: an array then stays pending, and fails for whoever needs it.

// Stores the reductions that read the buffer, or with null all of them.
void deferred_store(const char *name, const Buffer *buffer);

// For call_begin_settled.
void deferred_settle(const char *name);

// Stores what keeps a hoard on the call's device, as often as allocating so many bytes pays for the
// search. It leaves alone the graphs of the `spared` arrays, which are about to be stored.
void deferred_free_hoards(const Call *call, size_t bytes, Array *const *spared, int count);

static inline void deferred_before_allocating(const Call *call, size_t bytes, Array *const *spared,
                                              int count) {
    if (UNLIKELY(bytes >= LEAST_HOARD)) deferred_free_hoards(call, bytes, spared, count);
}

// The same, whatever it costs. Gives whether that may have freed anything.
bool deferred_free_all_hoards(const Call *call);
