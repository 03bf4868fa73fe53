// What a call has asked of the pool. The linker puts counted_pool.c in front of the real one.
#pragma once

#include <stdbool.h>

enum { CORES = 64 };

typedef struct {
    long long widest; // the most independent pieces in a loop
    // If they are timed: the seconds in loops, and how long those would take on ideal cores.
    double work, span;
    struct {
        long long pieces;
        double span;
    } slowest; // of the loops with fewer pieces than cores
} PoolCounts;

// Gives the counts since it was last called. From now on work is cut for so many threads, and the
// loops may be timed.
__attribute__((visibility("default"))) PoolCounts pool_take_counts(int threads, bool timed);

__attribute__((visibility("default"))) double thread_seconds(void);
