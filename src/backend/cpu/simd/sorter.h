// The loops of a quicksort of ordinals, for keys of 4 and of 8 bytes.
#pragma once

#include "backend/cpu/isa.h"
#include "backend/interface/sort.h"

// Keys that belong at the ranks from `begin` up to `end`. Splitting moves them to the same ranks of
// the spare array, so the two trade places. All three arrays are indexed by rank.
typedef struct {
    void *keys, *spare;
    void *sorted; // one of the two
    dim_t begin, end;
    dim_t wanted_begin, wanted_end; // the other ranks are left undefined
    int64_t low, high;              // no key lies outside these
    int tries;                      // how many more splits may trust a sample
} Piece;

typedef struct {
    int64_t least, greatest;
    // Leaves the lower keys in the piece, and returns the others. Needs more than LONGEST_LEAF.
    Piece (*split)(Piece *piece);
    void (*finish)(Piece piece);
    bool (*is_in_order)(const void *keys, dim_t count);

    // Between values and their ordinals; `to` may be `from`.
    void (*encode)(void *to, const void *from, dim_t count, const Order *order);
    void (*decode)(void *to, const void *from, dim_t count, const Order *order);

    // A tagged key is an s64 with a position in the bits of `mask` and as much of that element's
    // ordinal as fits above it. These work on the keys from `begin` up to `end`.
    void (*tag)(int64_t *tagged, const void *line, dim_t begin, dim_t end, const Order *order,
                int64_t mask);
    void (*untag)(void *values, uint32_t *positions, const int64_t *tagged, const void *line,
                  dim_t begin, dim_t end, const Order *order, int64_t mask);

    // The least ordinal among every `ways`-th element, for each start below `ways`.
    void (*minima)(void *minima, dim_t ways, const void *line, dim_t length, const Order *order);
    // Tags the elements below `limit` and the first `ties` that equal it, and counts them.
    dim_t (*collect)(int64_t *tagged, const void *line, dim_t length, const Order *order,
                     int64_t mask, const void *limit, dim_t ties);

    // Writes and counts the ordinals from `low` to `high`. Adds the number of lower ones to *below.
    dim_t (*sieve)(void *to, const void *from, dim_t count, const Order *order, int64_t low,
                   int64_t high, dim_t *below);

    // Does the whole job for lines of at most SHORT_LINE elements. `positions` may be null.
    void (*sort_short)(void *values, uint32_t *positions, const void *in, dim_t lines,
                       const Sort *sort);
} Sorter;

typedef struct {
    Sorter narrow, wide;
} Sorters;

ISA_DECLARE(Sorters, sorters);

enum { LONGEST_LEAF = 128, SHORT_LINE = 24 };

// For each mask of eight lanes, a byte a lane: those that are clear, then those that are set.
extern uint64_t partition_orders[256];
