// Shards: each calling thread's own part of what all threads would otherwise contend for.
//
// A module keeps one piece of its state for each shard, under that shard's lock. Any thread may
// take any shard's lock, but the lock is biased: once only its owner has taken it for a while, that
// costs the owner two plain stores, and the next visitor a membarrier(2).
#pragma once

#include <stdalign.h>
#include <stdint.h>

#include "base/lock.h"
#include "base/macros.h"

enum {
    SHARDS = 64,
    COMMON_SHARD = 0,    // nobody's own: it serves the threads for which no other is left
    CACHE_DISTANCE = 128 // what is so far apart does not share a cache line, or a pair of them
};

typedef uint64_t Shards; // a set, by bit

static inline Shards shard_bit(int shard) { return (Shards)1 << shard; }

#define EACH_SHARD(shard, shards)                                                                  \
    for (Shards left_ = (shards); left_; left_ &= left_ - 1)                                       \
        for (int shard = __builtin_ctzll(left_), once_ = 1; once_; once_ = 0)

// The thread's shard, or -1 until it needs one. When it ends, the shard goes to a later thread with
// all that is in it.
extern _Thread_local int thread_shard;
int shard_claim(void);

static inline int shard_mine(void) {
    int shard = thread_shard;
    return UNLIKELY(shard < 0) ? shard_claim() : shard;
}

// The shards that have ever had a thread are those below this.
int shard_count(void);

// What each of a shard's locks guards.
typedef enum { SHARD_HANDLES, SHARD_GRAPHS, SHARD_BUFFERS, SHARD_RANDOM, SHARD_PARTS } ShardPart;

typedef struct {
    alignas(CACHE_DISTANCE) Lock plain;
    Lock inside; // held by the owner, where it has come in by the bias
    atomic_bool is_biased;
    int streak; // times that the owner has taken `plain` since a visitor last did
} ShardLock;

extern ShardLock shard_locks[SHARDS][SHARD_PARTS];

// These three give what lock_release must be given.

// For a shard that is not the thread's own.
Lock *shard_visit(int shard, ShardPart part);
Lock *shard_acquire_unbiased(int mine, ShardPart part);

// `mine` is from shard_mine.
static inline Lock *shard_acquire_mine(int mine, ShardPart part) {
    ShardLock *lock = &shard_locks[mine][part];
    atomic_store_explicit(&lock->inside.held, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst); // the visitor supplies the processor's fence
    bool is_biased = atomic_load_explicit(&lock->is_biased, memory_order_acquire);
    return UNLIKELY(!is_biased) ? shard_acquire_unbiased(mine, part) : &lock->inside;
}

static inline Lock *shard_acquire(int shard, ShardPart part) {
    return shard == thread_shard ? shard_acquire_mine(shard, part) : shard_visit(shard, part);
}

// A latch is a Lock in one object, which need not outlive it. It is taken only under a shard's
// lock, which keeps fork away, and is released with lock_release.
static inline void latch_acquire(Lock *latch) {
    if (UNLIKELY(!lock_try(latch))) lock_wait(latch);
}
