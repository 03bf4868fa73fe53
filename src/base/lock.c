// Holds every Lock across fork.
#include "base/lock.h"

#include <stdbool.h>
#include <stddef.h>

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

static void release_before(const Lock *end) {
    for (Lock *lock = list; lock != end; lock = lock->next) pthread_mutex_unlock(&lock->mutex);
    pthread_mutex_unlock(&list_mutex);
}

static void release_all(void) { release_before(NULL); }

// Waits only while it holds nothing, so the order in which other threads nest locks is free.
static void acquire_all(void) {
    for (;;) {
        pthread_mutex_lock(&list_mutex);
        Lock *lock = list;
        while (lock && pthread_mutex_trylock(&lock->mutex) == 0) lock = lock->next;
        if (!lock) return;
        release_before(lock);
        pthread_mutex_lock(&lock->mutex);
        pthread_mutex_unlock(&lock->mutex);
    }
}

__attribute__((constructor)) static void watch_fork(void) {
    pthread_atfork(acquire_all, release_all, release_all);
}
