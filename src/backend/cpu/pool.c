// A small thread pool. It is not OpenMP, because GCC's hangs in a forked child.
#include "backend/cpu/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/macros.h"

enum {
    OPEN = 1 << 30,            // in `attendance`: workers may still join the job
    SPIN_NANOSECONDS = 200000, // an idle worker stays awake this long for the next job
    PIECES_PER_THREAD = 16,
    MAX_THREADS = 1024,
};

typedef struct {
    atomic_bool busy;
    int workers; // running; this and the job belong to whoever set `busy`
    PoolTask *task;
    void *context;
    dim_t count, piece;
    atomic_llong next;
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

void pool_configure(int threads) {
    thread_count = MINIMUM(threads, MAX_THREADS);
    pthread_atfork(NULL, NULL, forget_workers);
}

int pool_threads(void) { return thread_count; }

int pool_usable_processors(void) {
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

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void take_pieces(void) {
    for (dim_t begin; (begin = atomic_fetch_add(&pool.next, pool.piece)) < pool.count;) {
        pool.task(pool.context, begin, MINIMUM(begin + pool.piece, pool.count));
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

static void *work(void *unused) {
    for (unsigned job = 0;;) {
        job = await_job(job);
        int attendance = atomic_load(&pool.attendance);
        while ((attendance & OPEN) &&
               !atomic_compare_exchange_weak(&pool.attendance, &attendance, attendance + 1)) {}
        if (!(attendance & OPEN)) continue;
        take_pieces();
        atomic_fetch_sub(&pool.attendance, 1);
    }
    return unused;
}

// Workers take no signals: those are for the program's own threads.
static void start_workers(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    for (; pool.workers < thread_count - 1 && pthread_create(&thread, NULL, work, NULL) == 0;
         pool.workers++) {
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
    pool.count = count;
    pool.piece = grain * MAXIMUM(count / grain / ((dim_t)thread_count * PIECES_PER_THREAD), 1);
    atomic_store(&pool.next, 0);
    atomic_store(&pool.attendance, OPEN);
    atomic_fetch_add(&pool.jobs, 1);
    if (atomic_load(&pool.sleepers)) {
        pthread_mutex_lock(&pool.mutex);
        pthread_cond_broadcast(&pool.wake);
        pthread_mutex_unlock(&pool.mutex);
    }
    take_pieces();
    // Only workers that joined in time are waited for, never one that is still waking.
    atomic_fetch_sub(&pool.attendance, OPEN);
    while (atomic_load(&pool.attendance)) sched_yield();
    atomic_store(&pool.busy, false);
}
