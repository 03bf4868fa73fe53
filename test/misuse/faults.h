// Counting the process's allocations, and failing those of the backend library. A sanitizer has
// its own allocator, so there nothing is counted and nothing fails.
#pragma once

#include <stdbool.h>

// Finds the library. Call it once the backend has started.
void faults_start(void);

long blocks_in_use(void);

// The most bytes by which the heap has grown since this was last called.
long heap_growth(void);

// The allocation after the next `granted`, and all that follow, fail. -1 ends that.
void fail_after(long granted);

// Whether one has failed since.
bool has_failed(void);
