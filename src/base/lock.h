// A mutex that survives fork: the child never inherits one that another thread held.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

// Must live until the process ends, because its first use adds it to a list.
typedef struct Lock {
    pthread_mutex_t mutex;
    atomic_bool listed;
    struct Lock *next;
} Lock;

#define LOCK_INITIALIZER                                                                           \
    { .mutex = PTHREAD_MUTEX_INITIALIZER }

void lock_enlist(Lock *lock);

static inline void lock_acquire(Lock *lock) {
    if (!atomic_load_explicit(&lock->listed, memory_order_acquire)) lock_enlist(lock);
    pthread_mutex_lock(&lock->mutex);
}

static inline void lock_release(Lock *lock) { pthread_mutex_unlock(&lock->mutex); }
