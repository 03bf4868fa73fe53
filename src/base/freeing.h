// Finding the owner of a pointer among the libraries in the process, or else why it has none.
#pragma once

#include <af/defines.h>

#include "base/text.h"

typedef enum { FREE_HOST, FREE_DEVICE, FREE_DEVICE_V2, FREE_PINNED } FreeFunction;

// What one library knows of a pointer. The highest answer is the most telling.
typedef enum { POINTER_UNKNOWN, POINTER_STALE, POINTER_MISUSED, POINTER_FREED } Verdict;

// Frees the pointer if this library gave it out for `function`. If not, and there is a `reason`,
// takes the time to look further, and adds what it finds, to follow the pointer in a sentence.
typedef Verdict Freer(void *pointer, FreeFunction function, Text *reason);

// Asks every library in reach.
Verdict free_anywhere(void *pointer, FreeFunction function, Text *reason);

// Extends a backend library's reach to that of the loader, given its free_anywhere.
void freeing_introduce(Freer *loader);

// free_anywhere, with a message from `name` where it fails. Null succeeds.
af_err free_or_explain(const char *name, void *pointer, FreeFunction function);

// The pointers last freed, which tell a double free from junk. The caller does the locking.
typedef struct {
    const void *pointers[1024];
    unsigned count;
} Freed;

static inline void freed_add(Freed *freed, const void *pointer) {
    freed->pointers[freed->count++ % COUNT_OF(freed->pointers)] = pointer;
}

bool freed_lists(const Freed *freed, const void *pointer);
