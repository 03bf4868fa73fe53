// The threads that a backend computes with on the host.
#pragma once

#include "backend/common/runtime/call.h"

// The number of simple operations, such as adding two floats in memory, that repays a thread.
enum { THREAD_WORK = 1 << 15 };

// Sets the number of threads, the caller's included, from AF_NUM_THREADS or else the processors
// that this process may use. They start when they are first needed.
bool pool_configure(Call *call);
int pool_threads(void);

// How many a loop could have: 1 inside a task.
int pool_free_threads(void);

// The length of the pieces of a dimension, where the cut does not bear on the result. It is `usual`
// unless threads would then be idle, given so many `others` across it; else a multiple of `unit`.
static inline dim_t pool_piece(dim_t length, dim_t usual, dim_t unit, dim_t others) {
    dim_t wanted = DIVIDE_UP(2 * (dim_t)pool_free_threads() - 2, others);
    if (DIVIDE_UP(length, usual) >= wanted) return usual;
    return MINIMUM(MAXIMUM(length / wanted / unit, 1) * unit, usual);
}

typedef void PoolTask(void *context, dim_t begin, dim_t end);

// Calls `task` on ranges that together cover 0 to `count`, and waits for them. Ranges start at
// multiples of `grain`. Inside a task the caller does it all. Callers share the threads evenly, and
// a thread can move to another caller after each range.
void parallel_for(dim_t count, dim_t grain, PoolTask *task, void *context);

// The grain for items that each cost about `cost` simple operations.
static inline dim_t grain_for(dim_t cost) { return THREAD_WORK / (cost > 1 ? cost : 1) + 1; }

typedef void ItemTask(const void *context, dim_t item, void *scratch);

// Items of about `cost` simple operations each. A cost of 0 keeps them all on the calling thread,
// and leaves the pool free for the task.
typedef struct {
    dim_t count, cost;
    ItemTask *task;
    const void *context;
    char *scratch;     // working memory for each thread that takes part,
    size_t each_bytes; // so much apiece
    bool clears;       // it before the thread's first item
} Items;

// The most threads that would take part.
dim_t pool_shares(dim_t count, dim_t cost);

// Hands out the items in order, and waits for them. One thread alone uses the first scratch memory,
// so a task may pass on its own to a loop inside it.
void parallel_items(Items items);
