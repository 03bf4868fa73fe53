// The CPU backend's threads.
#pragma once

#include <af/defines.h>

// The number of simple operations, such as adding two floats in memory, that repays a thread.
enum { THREAD_WORK = 1 << 15 };

// Sets the number of threads, the caller's included. They start when they are first needed.
void pool_configure(int threads);
int pool_threads(void);

// The processors that this process may use, within its affinity mask and its cgroup's quota.
int pool_usable_processors(void);

typedef void PoolTask(void *context, dim_t begin, dim_t end);

// Calls `task` on ranges that together cover 0 to `count`, and waits for them. Ranges start at
// multiples of `grain`. Inside a task, or while another thread has the pool, the caller does it
// all.
void parallel_for(dim_t count, dim_t grain, PoolTask *task, void *context);

// The grain for items that each cost about `cost` simple operations.
static inline dim_t grain_for(dim_t cost) { return THREAD_WORK / (cost > 1 ? cost : 1) + 1; }
