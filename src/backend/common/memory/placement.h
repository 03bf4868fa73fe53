// Where buffers go, and how much idle memory a pool keeps.
//
// This is bookkeeping alone: it never touches the memory, calls a driver or takes a lock. The owner
// fetches the segments that it asks for and frees those that it sheds, so the same code also runs
// on imaginary addresses, to estimate.
#pragma once

#include <stdint.h>

#include "base/ring.h"

// A block is reused only for its own kind, wherever the kinds differ to the driver or the counters.
typedef enum {
    MEMORY_READ_WRITE,
    MEMORY_READ_ONLY,
    MEMORY_WRITE_ONLY,
    MEMORY_WORKSPACE,
    MEMORY_PINNED, // has a pool of its own
} MemoryKind;

typedef struct {
    bool splits; // blocks are addresses, so a segment can hold several
    size_t page; // the unit in which part of a segment can be freed, or 0 if it cannot
} PlacementRules;

typedef struct Block {
    Ring age; // while idle or shed
    char *memory;
    size_t size;
    size_t asked;                 // by its present or last user
    size_t counted;               // its share of Placement.idle_bytes
    struct Block *before, *after; // its neighbours in the segment
    struct Block *next, **link;   // among the idle blocks of its size
    uint8_t state, kind, zone;
} Block;

typedef struct {
    size_t reserved; // in segments, fetched or promised
    size_t used;     // asked for by the blocks in use
    // What users would call cached. It leaves out small workspaces, and the uncut remainder of the
    // segments that small blocks come from.
    size_t idle_bytes, idle_blocks;
} PlacementFigures;

typedef struct Placement Placement;

// Null when host memory runs out.
Placement *placement_create(PlacementRules rules);

// Every block must have been given back. The segments are forgotten.
void placement_destroy(Placement *self);

const PlacementFigures *placement_figures(const Placement *self);

// A block of at least `bytes`, which is from 1 to 2^62; null if the pool has to grow for it.
Block *placement_take(Placement *self, size_t bytes, MemoryKind kind);

void placement_give(Placement *self, Block *block);

// Prepares to grow for a request that placement_take refused. Moves to `shed` the memory to free
// first, and gives the size of the segment to fetch, which is as small as can be if `tight`. That
// counts as reserved from now on. Gives 0 if it would take the pool past `limit`.
size_t placement_plan(Placement *self, size_t bytes, MemoryKind kind, bool tight, size_t limit,
                      Ring *shed);

// Ends a plan with the segment and gives the block. Null if `memory` is, or if host memory runs
// out; the segment is then still the caller's.
Block *placement_grow(Placement *self, void *memory, size_t size, size_t bytes, MemoryKind kind);

// Moves all that can be freed to `shed`. Its members are Blocks, from malloc.
void placement_collect(Placement *self, Ring *shed);

// Whether the address lies in an idle block. Takes time in proportion to their number.
bool placement_is_idle(const Placement *self, const void *address);
