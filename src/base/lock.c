// Waiting for a Lock, and holding every one across fork.
#include "base/lock.h"

#include <limits.h>
#include <sched.h>
#include <time.h>

enum { SPINS = 100, YIELDS = 20 };
enum { FIRST_NAP = 20000, LONGEST_NAP = 1000000, MOST_PATIENCE = 1000000000 }; // nanoseconds

static pthread_mutex_t list_mutex = PTHREAD_MUTEX_INITIALIZER;
static Lock *list;

void lock_enlist(Lock *lock) {
    pthread_mutex_lock(&list_mutex);
    if (!atomic_load(&lock->listed)) {
        lock->next = list;
        list = lock;
        atomic_store(&lock->listed, true);
    }
    pthread_mutex_unlock(&list_mutex);
}

static bool try_quietly(Lock *lock) {
    return !atomic_load_explicit(&lock->held, memory_order_relaxed) && lock_try(lock);
}

// Gives up once its naps have added up to `patience`.
static bool try_for(Lock *lock, long patience) {
    for (int tries = 0; tries < SPINS + YIELDS; tries++) {
        if (try_quietly(lock)) return true;
        if (tries >= SPINS) sched_yield();
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    for (struct timespec nap = {0, FIRST_NAP}; patience > 0; patience -= nap.tv_nsec) {
        nanosleep(&nap, NULL);
        if (try_quietly(lock)) return true;
        if (nap.tv_nsec < LONGEST_NAP) nap.tv_nsec += nap.tv_nsec / 4;
    }
    return false;
}

void lock_wait(Lock *lock) {
    while (!try_for(lock, LONG_MAX)) continue;
}

static void release_before(const Lock *end) {
    for (Lock *lock = list; lock != end; lock = lock->next) lock_release(lock);
}

static void release_all(void) {
    release_before(NULL);
    pthread_mutex_unlock(&list_mutex);
}

// Waits without limit only while it holds nothing, so the order in which other threads nest locks
// is free. A holder that keeps it waiting may need a lock that it has, so that holder's lock comes
// first next time. Or the holder may have no processor, as some always do where busy threads
// outnumber them, so its patience grows.
static void acquire_all(void) {
    for (long patience = LONGEST_NAP;; patience *= patience < MOST_PATIENCE ? 4 : 1) {
        pthread_mutex_lock(&list_mutex);
        Lock **link = &list;
        while (*link && try_for(*link, patience)) link = &(*link)->next;
        Lock *busy = *link;
        if (!busy) return;
        release_before(busy);
        *link = busy->next;
        busy->next = list;
        list = busy;
        pthread_mutex_unlock(&list_mutex);
        lock_wait(busy);
        lock_release(busy);
    }
}

__attribute__((constructor(101))) static void watch_fork(void) {
    pthread_atfork(acquire_all, release_all, release_all);
}
