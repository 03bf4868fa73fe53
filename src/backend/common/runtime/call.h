// The scope of one API call. It keeps the first error and owns the temporaries.
//
// After a failure every operation does nothing and returns an empty array, so an entry point reads
// as its formula and is checked once, at its end. Code that touches memory directly, or divides by
// an extent, must look at `error` first.
#pragma once

#include <af/defines.h>

#include "base/macros.h"

typedef struct {
    void *object;
    void (*release)(void *object);
} Temporary;

enum { CALL_INLINE_TEMPORARIES = 16 };

typedef struct {
    const char *name;
    af_err error;
    int device; // where new arrays go
    int count, spill_capacity;
    Temporary *spill; // the temporaries after the inline ones
    Temporary temporaries[CALL_INLINE_TEMPORARIES];
} Call;

// Starts the backend for this thread if need be; fails if it cannot run or AF_BACKEND excludes it.
Call call_begin(const char *name);

// For a call that waits for earlier ones or shows what they have allocated. It first stores every
// deferred reduction.
Call call_begin_settled(const char *name);

// For a call that must work on any thread at any time, such as a release. It starts nothing.
Call call_begin_passive(const char *name);

// Releases the temporaries and returns the first error.
af_err call_end(Call *call);

// Records the error and its message, unless the call has already failed. Returns false.
bool call_fail(Call *call, af_err error, const char *format, ...) PRINTF_LIKE(3, 4)
    __attribute__((cold));

// Fails the call unless the condition holds. Gives whether the call is still good. Neither the
// condition nor the message is evaluated after a failure.
#define REQUIRE(call, condition, code, ...)                                                        \
    (!(call)->error && ((condition) || (call_fail(call, code, __VA_ARGS__), false)))

// REQUIRE as a statement.
#define CHECK(...) ((void)REQUIRE(__VA_ARGS__))

// Passes on a pointer from malloc or the like, failing the call if it is null.
void *call_allocated(Call *call, void *pointer);

// Has `object` released when the call ends. On failure it is released at once, and gives false.
bool call_own(Call *call, void *object, void (*release)(void *object));

// Uninitialised host memory until the call ends; null on failure.
void *call_scratch(Call *call, size_t bytes);

// A loop takes a mark before it starts and unwinds to it each time round, which releases the
// temporaries made since. See also array_unwind.
static inline int call_mark(const Call *call) { return call->count; }
void call_unwind(Call *call, int mark);
