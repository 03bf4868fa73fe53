// Giving shards to threads, and biasing their locks.
#include "base/shard.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// So many atomic exchanges cost more than the barrier that ends a bias, and than registering for
// barriers, which takes 10 ms or more in a process that has several threads.
enum { STREAK_FOR_BIAS = 1 << 12, STREAK_FOR_REGISTERING = 1 << 21 };

_Thread_local int thread_shard = -1;
ShardLock shard_locks[SHARDS][SHARD_PARTS];

static _Atomic(Shards) taken = 1 << COMMON_SHARD;
static atomic_int count = COMMON_SHARD + 1;
static pthread_key_t end_key;
static bool has_end_key;
static atomic_bool has_barrier;
static atomic_int forks; // under way

int shard_count(void) { return count; }

// Destructors that run later may still call us.
static void give_up_shard(void *unused) {
    taken &= ~shard_bit(thread_shard);
    thread_shard = COMMON_SHARD;
}

static void make_end_key(void) { has_end_key = pthread_key_create(&end_key, give_up_shard) == 0; }

int shard_claim(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_end_key);
    thread_shard = COMMON_SHARD;
    for (Shards now = taken; has_end_key && ~now;) {
        int shard = __builtin_ctzll(~now);
        if (!atomic_compare_exchange_weak(&taken, &now, now | shard_bit(shard))) continue;
        for (int old = count;
             old <= shard && !atomic_compare_exchange_weak(&count, &old, shard + 1);)
            continue;
        thread_shard = shard;
        if (pthread_setspecific(end_key, &end_key)) give_up_shard(NULL);
        break;
    }
    return thread_shard;
}

static bool membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

static void rest(long milliseconds) {
    struct timespec left = {0, milliseconds * 1000000};
    TEMP_FAILURE_RETRY(nanosleep(&left, &left));
}

Lock *shard_acquire_unbiased(int mine, ShardPart part) {
    ShardLock *lock = &shard_locks[mine][part];
    lock_release(&lock->inside);
    // A call that is starting leaves the processors to those whose locks a fork is waiting for.
    if (forks && part == SHARD_HANDLES) rest(1);
    lock_acquire(&lock->plain);
    if (mine == COMMON_SHARD) return &lock->plain;
    if (lock->streak < STREAK_FOR_REGISTERING && ++lock->streak == STREAK_FOR_REGISTERING)
        has_barrier = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
    if (lock->streak >= STREAK_FOR_BIAS && has_barrier && !forks) lock->is_biased = true;
    return &lock->plain;
}

// After the barrier, the owner either has shown that it is inside, or will see that the bias is
// gone: Dekker's algorithm, with the cost of both fences on this side.
Lock *shard_visit(int shard, ShardPart part) {
    ShardLock *lock = &shard_locks[shard][part];
    lock_acquire(&lock->plain);
    lock->streak = 0;
    if (lock->is_biased) {
        lock->is_biased = false;
        // A sandbox that the process has entered since may refuse. No store is delayed for so long.
        if (!membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) {
            has_barrier = false;
            rest(10);
        }
        lock_wait(&lock->inside);
        lock_release(&lock->inside);
    }
    return &lock->plain;
}

// Leaves only plain locks, which lock.c then holds across the fork.
static void before_fork(void) {
    forks++;
    for (int shard = 0; shard < count; shard++) {
        for (ShardPart part = 0; part < SHARD_PARTS; part++) {
            if (shard_locks[shard][part].plain.listed) lock_release(shard_visit(shard, part));
        }
    }
}

static void in_parent(void) { forks--; }

static void in_child(void) {
    forks = 0;
    taken = shard_bit(COMMON_SHARD) | shard_bit(MAXIMUM(thread_shard, COMMON_SHARD));
}

// This runs after lock.c's constructor, and so before_fork runs before its handler.
__attribute__((constructor)) static void prepare_shards(void) {
    struct stat tasks; // a folder with two links, and one for each thread
    if (stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == 3)
        membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
    has_barrier = membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED); // libaf may have registered earlier
    pthread_atfork(before_fork, in_parent, in_child);
}
