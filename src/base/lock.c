// Waiting for a Lock, and holding every one across fork.
#include "base/lock.h"

#include <sched.h>
#include <time.h>

enum { SPINS = 100, YIELDS = 20, FIRST_NAP = 20000, LONGEST_NAP = 1000000 }; // nanoseconds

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

static bool try_awhile(Lock *lock) {
    for (int tries = 0; tries < SPINS + YIELDS; tries++) {
        if (try_quietly(lock)) return true;
        if (tries >= SPINS) sched_yield();
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    return false;
}

void lock_wait(Lock *lock) {
    struct timespec nap = {0, FIRST_NAP};
    for (bool has = try_awhile(lock); !has; has = try_quietly(lock)) {
        nanosleep(&nap, NULL);
        if (nap.tv_nsec < LONGEST_NAP) nap.tv_nsec += nap.tv_nsec / 4;
    }
}

static void release_before(const Lock *end) {
    for (Lock *lock = list; lock != end; lock = lock->next) lock_release(lock);
    pthread_mutex_unlock(&list_mutex);
}

static void release_all(void) { release_before(NULL); }

// Waits for long only while it holds nothing, so the order in which other threads nest locks is
// free.
static void acquire_all(void) {
    for (;;) {
        pthread_mutex_lock(&list_mutex);
        Lock *lock = list;
        while (lock && try_awhile(lock)) lock = lock->next;
        if (!lock) return;
        release_before(lock);
        lock_wait(lock);
        lock_release(lock);
    }
}

__attribute__((constructor(101))) static void watch_fork(void) {
    pthread_atfork(acquire_all, release_all, release_all);
}
