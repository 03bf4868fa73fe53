// Threads take the updates in the order that one thread would do them. So whatever an update waits
// for is already in another thread's hands, and any number of threads can finish the work.
#include "backend/host/look_ahead.h"

#include <sched.h>
#include <stdatomic.h>

#include "backend/host/pool.h"

enum { MOST_BLOCKS = 512, NARROWEST = 48, WIDEST = 192, ENOUGH_BLOCKS = 20, FEWEST_BLOCKS = 4 };

int look_ahead_width(int side) {
    if (side < FEWEST_BLOCKS * NARROWEST) return 0;
    int width = MINIMUM(ROUND_UP(side / ENOUGH_BLOCKS + NARROWEST / 2, NARROWEST), WIDEST);
    return MAXIMUM(width, side / MOST_BLOCKS + 1);
}

typedef struct {
    Blas blas;
    LookAhead job;
    int blocks;
    atomic_int next;
    atomic_int steps[MOST_BLOCKS]; // that each block has had; being factored is its last
} Progress;

// Does the next update, whichever item this is.
static void update_next(const void *context, dim_t unused, void *scratch) {
    Progress *progress = (Progress *)context;
    LookAhead job = progress->job;
    Blas blas = blas_in_task(progress->blas, scratch);
    int panel = 0, block = 1 + atomic_fetch_add(&progress->next, 1);
    while (block >= progress->blocks) block -= progress->blocks - ++panel - 1;
    while (progress->steps[panel] <= panel || progress->steps[block] < panel) sched_yield();
    job.update(job.context, blas, panel * job.width, block * job.width);
    if (block == panel + 1) job.factor(job.context, blas, block * job.width);
    progress->steps[block] += 1 + (block == panel + 1);
}

void look_ahead(Blas blas, LookAhead factorisation) {
    Progress progress = {blas, factorisation, DIVIDE_UP(factorisation.side, factorisation.width),
                         .steps = {1}};
    factorisation.factor(factorisation.context, blas, 0);
    parallel_items((Items){progress.blocks * (progress.blocks - 1) / 2, 2 * THREAD_WORK,
                           update_next, &progress, blas.scratch, blas.each_bytes});
}
