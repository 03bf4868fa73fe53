// The loops of the radix sort, which orders keys by the digits of their ordinals.
#pragma once

#include "backend/cpu/isa.h"
#include "backend/kernels/support/order.h"

// What is known of some ordinals.
typedef struct {
    int64_t low, high;
    uint64_t varying; // the bits in which any two differ
    dim_t descents;   // how many are less than the one before
} Spread;

// A key's digit is (its ordinal - low) >> shift & mask, and fits 16 bits.
typedef struct {
    Order order;
    int64_t low;
    int shift;
    uint32_t mask;
} Digit;

// Keys, and the values of 4 or 8 bytes that go with them.
typedef struct {
    char *keys, *values;
} Pairs;

// Each takes the keys from `begin` to `end`.
typedef struct {
    // Also compares the first with the key before it, which must exist.
    void (*survey)(Spread *spread, const void *keys, dim_t begin, dim_t end, const Order *order);
    void (*count)(uint32_t *counts, const void *keys, dim_t begin, dim_t end, const Digit *digit);
    // Moves each pair to places[its digit]++. Null values in `from` stand for the positions, and
    // null keys in `to` are not written.
    void (*scatter)(Pairs to, uint32_t *places, Pairs from, dim_t begin, dim_t end,
                    const Digit *digit, int value_size);
    // Writes the key that has this digit and no other.
    void (*fill)(void *keys, dim_t begin, dim_t end, const Digit *digit, uint32_t value);
} Radix;

typedef struct {
    Radix narrow, wide; // for keys of 4 and of 8 bytes
} Radixes;

ISA_DECLARE(Radixes, radixes);
