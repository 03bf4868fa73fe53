// Seeded traces of allocations, made to be hard on a pool.
#pragma once

#include <stddef.h>

// What a trace runs on. Sizes are multiples of 1,024, as the ledger makes them by default.
typedef struct {
    void *(*take)(size_t bytes);
    void (*give)(void *buffer);
    void (*pause)(void); // after each phase, or each lap of a loop
} Allocator;

// Some phases, each with a mix of sizes and lifetimes, and with survivors from those before it.
void trace_phases(const Allocator *allocator, int seed);

// Laps of the same requests, beside buffers that last. Odd seeds carry buffers from lap to lap.
void trace_loop(const Allocator *allocator, int seed, int laps);
