// Objects on the heap that end with their last reference.
#pragma once

#include <stdatomic.h>

#include "backend/common/runtime/call.h"

// The first member of such an object.
typedef struct {
    atomic_int references;
    void (*finish)(void *object); // frees what the object holds; may be null
} Counted;

// An object of so many bytes, which are zero after its Counted. It is held until the call ends;
// null on failure.
void *counted_make(Call *call, size_t bytes, void (*finish)(void *object));

void counted_retain(void *object);
void counted_release(void *object);

// Initialises a HandleTable of them. The rest of the arguments set its bits.
#define COUNTED_HANDLES(its_kind, its_noun, ...)                                                   \
    {                                                                                              \
        .kind = (its_kind), .noun = (its_noun), .invalid = AF_ERR_ARG, .retain = counted_retain,   \
        .release = counted_release, .lock = LOCK_INITIALIZER, __VA_ARGS__                          \
    }
