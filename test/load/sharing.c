// Callers share the pool's threads evenly. The pool is built in, and its tasks only sleep, so this
// needs no particular number of processors.
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "../memory/expect.h"
#include "backend/host/pool.h"

enum { THREADS = 6, COUNT = 6000, CALLERS = 3, MANY_CALLERS = 40 };

typedef struct {
    pthread_t thread;
    atomic_int at_work, done;
    atomic_bool hurries, seats[THREADS];
} Caller;

static void count_range(void *total, dim_t begin, dim_t end) { *(dim_t *)total += end - begin; }

static void do_item(const void *context, dim_t item, void *scratch) {
    Caller *caller = (Caller *)context;
    EXPECT(!atomic_exchange((atomic_bool *)scratch, true));
    caller->at_work++;
    if (!caller->hurries) usleep(2000);
    dim_t inner = 0; // no other thread joins a loop inside a task
    parallel_for(100, 1, count_range, &inner);
    caller->done += inner == 100;
    caller->at_work--;
    *(atomic_bool *)scratch = false;
}

static void *call(void *context) {
    Caller *caller = context;
    parallel_items(
        (Items){COUNT, THREAD_WORK, do_item, caller, (char *)caller->seats, sizeof *caller->seats});
    EXPECT(caller->done == COUNT);
    return NULL;
}

static void start(Caller *caller) { EXPECT(!pthread_create(&caller->thread, NULL, call, caller)); }

static void finish(Caller *caller) {
    caller->hurries = true;
    pthread_join(caller->thread, NULL);
}

// It must come to that while all of them have much left to do.
static void await_even_shares(const Caller *callers, int count) {
    for (int even = 0; even < count; usleep(100)) {
        for (even = 0; even < count && callers[even].at_work == THREADS / count;) even++;
        for (int i = 0; i < count; i++) EXPECT(callers[i].done < COUNT - 100);
    }
}

int main(void) {
    static Caller callers[CALLERS], crowd[MANY_CALLERS];
    setenv("AF_NUM_THREADS", "6", true);
    EXPECT(pool_configure(&(Call){.name = "test"}));
    for (int i = 0; i < CALLERS; i++) {
        start(&callers[i]);
        await_even_shares(callers, i + 1);
    }
    for (int i = 0; i < CALLERS; i++) {
        finish(&callers[i]);
        await_even_shares(callers + i + 1, CALLERS - i - 1);
    }
    for (int i = 0; i < MANY_CALLERS; i++) start(&crowd[i]);
    for (int i = 0; i < MANY_CALLERS; i++) finish(&crowd[i]);
}
