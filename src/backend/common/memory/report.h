// Showing what the ledger holds.
#pragma once

#include "backend/common/memory/memory.h"
#include "base/text.h"

typedef struct {
    const Buffer *buffer; // only to know it by: it may have ended
    const void *memory;
    size_t bytes, requested;
    int device;
    Use use;
    const char *kind; // its use, in a word
    const char *origin, *scope;
    bool is_locked; // by the user
} BufferFacts;

// All devices, at one moment.
typedef struct {
    const char *figures; // as members of a JSON object
    BufferFacts *buffers;
    size_t count;
} MemoryCensus;

// Lasts until the call ends.
MemoryCensus memory_census(Call *call);

// A device's figures and its live buffers, for people.
void memory_describe(Text *text, int device);
