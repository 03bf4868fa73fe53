// A small thread pool. It is not OpenMP, because GCC's hangs in a forked child.
//
// Each caller works on its own job. Workers make the threads at work up to the pool's number: they
// join the job that has the fewest, and between pieces they move to keep the jobs even.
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
    OPEN = 1 << 30,            // in `attendance`: pieces may be left, so workers may still join
    SPIN_NANOSECONDS = 200000, // an idle worker stays awake this long for the next job
    PIECES_PER_SHARE = 16,
    PIECES_OF_ITEMS = 32, // for each thread
    MAX_THREADS = 1024,
    MAX_JOBS = 32, // further callers work alone
};

// A thread's place in a job. It starts on its seat's share and only then helps with the others. So
// from one job to the next it meets the same part of each array, which its cache may still hold.
typedef struct {
    alignas(128) atomic_llong next;
    dim_t end;
    atomic_bool taken;
    bool used; // its scratch memory
} Seat;

// A task for ranges, or items, which are all in the first seat's share.
typedef struct {
    PoolTask *task;
    void *context;
    const Items *items;
    dim_t count, grain;
} Loop;

typedef struct {
    alignas(128) atomic_int attendance; // OPEN, plus the workers that are in the job
    atomic_int seat_count;
    int share_count;
    dim_t piece;
    Loop loop;
    Seat seats[MAX_THREADS];
} Job;

static Job jobs[MAX_JOBS];

typedef struct {
    alignas(128) atomic_uint claimed; // a bit for each job that a caller has
    atomic_uint news;                 // counts the times that there came to be room for a worker
    // A caller has left others at work. They announce that between pieces, unless it is back first.
    atomic_bool vacated;
    atomic_int workers, sleepers;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
} Pool;

#define EMPTY_POOL                                                                                 \
    { .mutex = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER }

static Pool pool = EMPTY_POOL;
static int thread_count = 1;

// Set while a thread runs tasks. A _Thread_local would be allocated at a worker's first use of it,
// and glibc ends the process if that fails.
static pthread_key_t task_key;

static bool is_in_task(void) { return thread_count > 1 && pthread_getspecific(task_key); }

static bool begin_tasks(void) { return !pthread_setspecific(task_key, &pool); }

// A forked child has none of the workers, and starts its own.
static void forget_workers(void) {
    for (unsigned left = pool.claimed; left; left &= left - 1)
        jobs[__builtin_ctz(left)].attendance = 0;
    pool = (Pool)EMPTY_POOL;
}

int pool_threads(void) { return thread_count; }

int pool_free_threads(void) { return is_in_task() ? 1 : thread_count; }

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
    if (thread_count == 1 && threads > 1 && !pthread_key_create(&task_key, NULL))
        thread_count = MINIMUM(threads, MAX_THREADS);
    pthread_atfork(NULL, NULL, forget_workers);
    return true;
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Sharing the workers

// The threads in the jobs, callers included.
typedef struct {
    int total, most;
    Job *neediest;  // of the jobs that could use another, the one with the fewest
    int attendance; // as it was there
} Census;

static int threads_of(int attendance) { return 1 + (attendance & ~OPEN); }

static Census take_census(void) {
    Census census = {0};
    for (unsigned left = pool.claimed; left; left &= left - 1) {
        Job *job = &jobs[__builtin_ctz(left)];
        int attendance = job->attendance, threads = threads_of(attendance);
        census.total += threads;
        census.most = MAXIMUM(census.most, threads);
        if ((attendance & OPEN) && threads < job->seat_count &&
            (!census.neediest || attendance < census.attendance)) {
            census.neediest = job;
            census.attendance = attendance;
        }
    }
    return census;
}

// Whether a worker should make way for a caller, or go to a job that has fewer.
static bool is_one_too_many(const Job *job) {
    unsigned claimed = atomic_load_explicit(&pool.claimed, memory_order_relaxed);
    if (!(claimed & (claimed - 1))) return false;
    Census census = take_census();
    int threads = threads_of(job->attendance);
    if (census.total > thread_count && threads >= census.most) return true;
    return census.total >= thread_count && census.neediest &&
           threads_of(census.attendance) + 1 < threads;
}

static Job *join_neediest(void) {
    for (;;) {
        Census census = take_census();
        if (!census.neediest || census.total >= thread_count) return NULL;
        if (atomic_compare_exchange_weak(&census.neediest->attendance, &census.attendance,
                                         census.attendance + 1)) {
            return census.neediest;
        }
    }
}

static void announce_room(void) {
    if (pool.vacated) pool.vacated = false;
    if (__builtin_popcount(pool.claimed) >= thread_count) return;
    atomic_fetch_add(&pool.news, 1);
    if (!pool.sleepers) return;
    pthread_mutex_lock(&pool.mutex);
    pthread_cond_broadcast(&pool.wake);
    pthread_mutex_unlock(&pool.mutex);
}

static void await_news(unsigned last) {
    for (int64_t start = nanoseconds(); nanoseconds() - start < SPIN_NANOSECONDS; sched_yield()) {
        if (pool.news != last) return;
    }
    pthread_mutex_lock(&pool.mutex);
    atomic_fetch_add(&pool.sleepers, 1);
    while (pool.news == last) pthread_cond_wait(&pool.wake, &pool.mutex);
    atomic_fetch_sub(&pool.sleepers, 1);
    pthread_mutex_unlock(&pool.mutex);
}

// Working

static void run_piece(const Loop *loop, dim_t begin, dim_t end, int seat, bool is_first) {
    const Items *items = loop->items;
    if (!items) {
        loop->task(loop->context, begin, end);
        return;
    }
    char *scratch = items->scratch ? items->scratch + (size_t)seat * items->each_bytes : NULL;
    if (is_first && items->clears && scratch) memset(scratch, 0, items->each_bytes);
    for (; begin < end; begin++) items->task(items->context, begin, scratch);
}

// The caller has the first seat, and stays to the end.
static void take_pieces(Job *job, int seat) {
    for (int i = 0; i < job->share_count; i++) {
        Seat *share = &job->seats[(seat + i) % job->share_count];
        while (share->next < share->end) {
            dim_t begin = atomic_fetch_add(&share->next, job->piece);
            if (begin >= share->end) break;
            run_piece(&job->loop, begin, MINIMUM(begin + job->piece, share->end), seat,
                      !job->seats[seat].used);
            job->seats[seat].used = true;
            if (pool.vacated) announce_room();
            if (seat && is_one_too_many(job)) return;
        }
    }
    atomic_fetch_and(&job->attendance, ~OPEN);
}

static void help(Job *job, int worker) {
    int count = job->seat_count - 1;
    for (int i = 0; i < count; i++) {
        int seat = 1 + (worker + i) % count;
        if (atomic_exchange(&job->seats[seat].taken, true)) continue;
        take_pieces(job, seat);
        atomic_store_explicit(&job->seats[seat].taken, false, memory_order_release);
        break;
    }
    atomic_fetch_sub(&job->attendance, 1);
}

static void *work(void *number) {
    for (;;) {
        unsigned news = pool.news;
        Job *job = begin_tasks() ? join_neediest() : NULL;
        if (job) help(job, (int)(intptr_t)number);
        else await_news(news);
    }
    return NULL;
}

// Workers take no signals: those are for the program's own threads.
static void start_workers(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&pool.mutex);
    for (pthread_t thread; pool.workers < thread_count - 1; pool.workers++) {
        if (pthread_create(&thread, NULL, work, (void *)(intptr_t)pool.workers)) break;
        pthread_detach(thread);
    }
    pthread_mutex_unlock(&pool.mutex);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

// Calling

static void divide(Job *job, const Loop *loop, int seats) {
    dim_t grains = DIVIDE_UP(loop->count, loop->grain), begin = 0;
    job->loop = *loop;
    job->share_count = loop->items ? 1 : seats;
    job->piece = loop->grain *
                 MAXIMUM(grains / seats / (loop->items ? PIECES_OF_ITEMS : PIECES_PER_SHARE), 1);
    atomic_store_explicit(&job->seat_count, seats, memory_order_relaxed);
    for (int i = 0; i < seats; i++) {
        Seat *seat = &job->seats[i];
        dim_t taken = DIVIDE_UP(grains, MAXIMUM(job->share_count - i, 1));
        grains -= taken;
        atomic_store_explicit(&seat->next, begin, memory_order_relaxed);
        atomic_store_explicit(&seat->taken, false, memory_order_relaxed);
        seat->end = begin = MINIMUM(begin + taken * loop->grain, loop->count);
        seat->used = false;
    }
}

// Gives false if every job is taken.
static bool share(const Loop *loop, int seats) {
    if (pool.workers < thread_count - 1) start_workers();
    unsigned claimed = pool.claimed, bit;
    do {
        bit = ~claimed & (claimed + 1);
        if (!bit) return false;
    } while (!atomic_compare_exchange_weak(&pool.claimed, &claimed, claimed | bit));
    Job *job = &jobs[__builtin_ctz(bit)];
    divide(job, loop, seats);
    job->attendance = OPEN;
    announce_room();
    take_pieces(job, 0);
    // Only workers that joined in time are waited for, never one that is still waking.
    while (job->attendance) sched_yield();
    if (atomic_fetch_sub(&pool.claimed, bit) != bit) pool.vacated = true;
    return true;
}

static void run(const Loop *loop) {
    if (loop->count <= loop->grain || thread_count == 1 || is_in_task() || !begin_tasks()) {
        if (loop->count > 0) run_piece(loop, 0, loop->count, 0, true);
        return;
    }
    if (!share(loop, (int)MINIMUM(DIVIDE_UP(loop->count, loop->grain), thread_count)))
        run_piece(loop, 0, loop->count, 0, true);
    pthread_setspecific(task_key, NULL);
}

void parallel_for(dim_t count, dim_t grain, PoolTask *task, void *context) {
    run(&(Loop){task, context, .count = count, .grain = grain});
}

dim_t pool_shares(dim_t count, dim_t cost) {
    return cost ? MINIMUM(DIVIDE_UP(count, grain_for(cost)), thread_count) : 1;
}

void parallel_items(Items items) {
    dim_t grain = items.cost && items.count > 1 ? grain_for(items.cost) : items.count;
    run(&(Loop){.items = &items, .count = items.count, .grain = grain});
}
