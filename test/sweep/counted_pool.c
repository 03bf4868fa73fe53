// Runs each loop on the calling thread, and counts its pieces.
#include "counted_pool.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "backend/host/pool.h"

enum { TIMINGS = 2 * CORES };
static const double WAKING = 2e-6; // seconds

static PoolCounts counts;
static int free_threads = 1;
static bool is_timed, in_task;

double thread_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

PoolCounts pool_take_counts(int threads, bool timed) {
    PoolCounts taken = counts;
    counts = (PoolCounts){0};
    free_threads = threads;
    is_timed = timed;
    return taken;
}

// Gives the seconds for the slowest piece, though no more than twice the mean: it may just have
// been interrupted.
static double time_pieces(dim_t count, dim_t grain, PoolTask *task, void *context, double *work) {
    dim_t step = grain * DIVIDE_UP(DIVIDE_UP(count, grain), TIMINGS);
    double start = thread_seconds(), last = start, longest = 0;
    for (dim_t begin = 0; begin < count; begin += step) {
        task(context, begin, MINIMUM(begin + step, count));
        double now = thread_seconds();
        longest = fmax(longest, now - last);
        last = now;
    }
    *work = last - start;
    dim_t timings = DIVIDE_UP(count, step);
    return fmin(longest, 2 * *work / (double)timings);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
int __wrap_pool_free_threads(void) { return in_task ? 1 : free_threads; }

void __wrap_parallel_for(dim_t count, dim_t grain, PoolTask *task, void *context) {
    if (in_task || free_threads == 1 || count <= grain) {
        if (count > 0) task(context, 0, count);
        return;
    }
    dim_t pieces = DIVIDE_UP(count, grain);
    double work = 0, span = 0;
    in_task = true;
    if (is_timed) span = time_pieces(count, grain, task, context, &work);
    for (dim_t begin = 0; !is_timed && begin < count; begin += grain)
        task(context, begin, MINIMUM(begin + grain, count));
    in_task = false;
    span = WAKING + (pieces < CORES ? span : work / CORES);
    counts.widest = MAXIMUM(counts.widest, pieces);
    counts.work += work;
    counts.span += span;
    if (pieces < CORES && span > counts.slowest.span) {
        counts.slowest.pieces = pieces;
        counts.slowest.span = span;
    }
}

static void run_items(void *context, dim_t begin, dim_t end) {
    const Items *items = context;
    for (; begin < end; begin++) items->task(items->context, begin, items->scratch);
}

void __wrap_parallel_items(Items items) {
    if (items.clears && items.scratch) memset(items.scratch, 0, items.each_bytes);
    __wrap_parallel_for(items.count, items.cost ? grain_for(items.cost) : items.count, run_items,
                        &items);
}
// NOLINTEND(bugprone-reserved-identifier)
