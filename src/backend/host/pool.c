// A small thread pool. It is not OpenMP, because GCC's hangs in a forked child.
#include "backend/host/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/environment.h"

enum {
    OPEN = 1 << 30,            // in `attendance`: workers may still join the job
    SPIN_NANOSECONDS = 200000, // an idle worker stays awake this long for the next job
    PIECES_PER_SHARE = 16,
    PIECES_OF_ITEMS = 32, // for each thread
    MAX_THREADS = 1024,
};

// Each thread starts on its own share of a job and only then helps with the others. So from one
// job to the next it meets the same part of each array, which its cache may still hold.
typedef struct {
    alignas(128) atomic_llong next;
    dim_t end;
} Share;

static Share shares[MAX_THREADS];

typedef struct {
    atomic_bool busy;
    int workers; // running; this and the job belong to whoever set `busy`
    PoolTask *task;
    void *context;
    dim_t piece;
    int share_count;
    atomic_int attendance; // OPEN, plus the workers that are in the job
    atomic_uint jobs;
    atomic_int sleepers;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
} Pool;

#define EMPTY_POOL                                                                                 \
    { .mutex = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER }

static Pool pool = EMPTY_POOL;
static int thread_count = 1;

// A forked child has none of the workers, and starts its own.
static void forget_workers(void) { pool = (Pool)EMPTY_POOL; }

int pool_threads(void) { return thread_count; }

int pool_free_threads(void) { return pool.busy ? 1 : thread_count; }

static int usable_processors(void) {
    cpu_set_t set;
    long count = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set)
                                                             : sysconf(_SC_NPROCESSORS_ONLN);
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    char line[64], *rest;
    if (file && fgets(line, sizeof line, file)) {
        long quota = strtol(line, &rest, 10), period = strtol(rest, NULL, 10);
        if (quota > 0 && period > 0) count = MINIMUM(count, DIVIDE_UP(quota, period));
    }
    if (file) fclose(file);
    return (int)MAXIMUM(count, 1);
}

bool pool_configure(Call *call) {
    int threads = 0;
    if (!call->error) call->error = environment_integer(call->name, "AF_NUM_THREADS", 1, &threads);
    if (call->error) return false;
    if (!threads) threads = usable_processors();
    thread_count = MINIMUM(threads, MAX_THREADS);
    pthread_atfork(NULL, NULL, forget_workers);
    return true;
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void take_pieces(int thread) {
    for (int i = 0; i < pool.share_count; i++) {
        Share *share = &shares[(thread + i) % pool.share_count];
        while (atomic_load(&share->next) < share->end) {
            dim_t begin = atomic_fetch_add(&share->next, pool.piece);
            if (begin >= share->end) break;
            pool.task(pool.context, begin, MINIMUM(begin + pool.piece, share->end));
        }
    }
}

static unsigned await_job(unsigned last) {
    for (int64_t start = nanoseconds(); nanoseconds() - start < SPIN_NANOSECONDS; sched_yield()) {
        if (atomic_load(&pool.jobs) != last) return atomic_load(&pool.jobs);
    }
    pthread_mutex_lock(&pool.mutex);
    atomic_fetch_add(&pool.sleepers, 1);
    while (atomic_load(&pool.jobs) == last) pthread_cond_wait(&pool.wake, &pool.mutex);
    atomic_fetch_sub(&pool.sleepers, 1);
    pthread_mutex_unlock(&pool.mutex);
    return atomic_load(&pool.jobs);
}

static void *work(void *number) {
    for (unsigned job = 0;;) {
        job = await_job(job);
        int attendance = atomic_load(&pool.attendance);
        while ((attendance & OPEN) &&
               !atomic_compare_exchange_weak(&pool.attendance, &attendance, attendance + 1)) {}
        if (!(attendance & OPEN)) continue;
        take_pieces((int)(intptr_t)number);
        atomic_fetch_sub(&pool.attendance, 1);
    }
    return NULL;
}

// Workers take no signals: those are for the program's own threads.
static void start_workers(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    for (; pool.workers < thread_count - 1; pool.workers++) {
        if (pthread_create(&thread, NULL, work, (void *)(intptr_t)(pool.workers + 1))) break;
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void parallel_for(dim_t count, dim_t grain, PoolTask *task, void *context) {
    if (count <= grain || thread_count == 1 || atomic_exchange(&pool.busy, true)) {
        if (count > 0) task(context, 0, count);
        return;
    }
    if (pool.workers < thread_count - 1) start_workers();
    pool.task = task;
    pool.context = context;
    dim_t grains = DIVIDE_UP(count, grain), begin = 0;
    pool.share_count = (int)MINIMUM(grains, thread_count);
    pool.piece = grain * MAXIMUM(grains / pool.share_count / PIECES_PER_SHARE, 1);
    for (int i = 0; i < pool.share_count; begin = shares[i++].end) {
        dim_t taken = DIVIDE_UP(grains, pool.share_count - i);
        grains -= taken;
        atomic_store_explicit(&shares[i].next, begin, memory_order_relaxed);
        shares[i].end = MINIMUM(begin + taken * grain, count);
    }
    atomic_store(&pool.attendance, OPEN);
    atomic_fetch_add(&pool.jobs, 1);
    if (atomic_load(&pool.sleepers)) {
        pthread_mutex_lock(&pool.mutex);
        pthread_cond_broadcast(&pool.wake);
        pthread_mutex_unlock(&pool.mutex);
    }
    take_pieces(0);
    // Only workers that joined in time are waited for, never one that is still waking.
    atomic_fetch_sub(&pool.attendance, OPEN);
    while (atomic_load(&pool.attendance)) sched_yield();
    atomic_store(&pool.busy, false);
}

dim_t pool_shares(dim_t count, dim_t cost) {
    return cost ? MINIMUM(DIVIDE_UP(count, grain_for(cost)), thread_count) : 1;
}

typedef struct {
    Items items;
    dim_t piece;
    atomic_llong next;
} Queue;

// The pool hands out shares of the memory, and whoever has one takes items until none are left.
static void take_items(void *context, dim_t share, dim_t end) {
    Queue *queue = context;
    Items items = queue->items;
    char *scratch = items.scratch ? items.scratch + (size_t)share * items.each_bytes : NULL;
    if (items.clears && scratch && atomic_load(&queue->next) < items.count)
        memset(scratch, 0, items.each_bytes);
    for (dim_t first; (first = atomic_fetch_add(&queue->next, queue->piece)) < items.count;) {
        for (dim_t item = first; item < MINIMUM(first + queue->piece, items.count); item++)
            items.task(items.context, item, scratch);
    }
}

void parallel_items(Items items) {
    dim_t shares = items.count > 1 ? pool_shares(items.count, items.cost) : 1;
    Queue queue = {items, items.count};
    if (shares > 1)
        queue.piece = MAXIMUM(grain_for(items.cost), items.count / (shares * PIECES_OF_ITEMS));
    parallel_for(shares, 1, take_items, &queue);
}
