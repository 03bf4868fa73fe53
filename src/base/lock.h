// A lock that survives fork: the child never inherits one that another thread held.
//
// Most are held for nanoseconds and several are taken in every call, so the free case is one atomic
// exchange and one store. Nothing wakes a waiter: it spins, then yields, then naps.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

// Must live until the process ends, because its first use adds it to a list.
typedef struct Lock {
    atomic_bool held, listed;
    struct Lock *next;
} Lock;

#define LOCK_INITIALIZER                                                                           \
    { .held = false }

void lock_enlist(Lock *lock);
void lock_wait(Lock *lock);

static inline bool lock_try(Lock *lock) {
    return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline bool lock_acquire_if_free(Lock *lock) {
    if (!atomic_load_explicit(&lock->listed, memory_order_acquire)) lock_enlist(lock);
    return lock_try(lock);
}

static inline void lock_acquire(Lock *lock) {
    if (!lock_acquire_if_free(lock)) lock_wait(lock);
}

static inline void lock_release(Lock *lock) {
    atomic_store_explicit(&lock->held, false, memory_order_release);
}
