// Threads that share arrays, while the process forks or exits: threads_arrays share|fork|exit.
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>

#include "plain.h"

enum { THREADS = 16, SHARED = 4, SIDE = 200, ELEMENTS = SIDE * SIDE };

// Each shared array is all ones, stored or pending. Threads keep putting new ones in their places.
static af_array shared[SHARED];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int rounds_left;

static af_array take(int place) {
    pthread_mutex_lock(&mutex);
    af_array array = CALL(af_retain_array, shared[place]);
    pthread_mutex_unlock(&mutex);
    return array;
}

static void compute(af_array ones, int kind) {
    af_array own = NULL, other;
    switch (kind % 6) {
    case 0: EXPECT(consume(CALL(af_add, ones, ones, false)) == 2 * ELEMENTS); break;
    case 1: EXPECT(consume(CALL(af_transpose, ones, false)) == ELEMENTS); break;
    case 2: EXPECT(consume(CALL(af_sort, ones, 0, true)) == ELEMENTS); break;
    case 3: EXPECT(fabs(consume(CALL(af_fft, ones, 1, 0)) - ELEMENTS) < 1); break;
    case 4:
        own = CALL(af_retain_array, ones);
        other = CALL(af_constant, 0, 1, &(dim_t){1}, f32);
        OK(af_assign_seq(&own, own, 1, &(af_seq){0, 9, 1}, other));
        EXPECT(consume(own) == ELEMENTS - 10 && consume(other) == 0);
        break;
    default: OK(af_eval(ones) || af_device_gc());
    }
}

static void *work(void *seed) {
    unsigned short state[3] = {(unsigned short)(size_t)seed};
    while (atomic_fetch_sub(&rounds_left, 1) > 0) {
        af_array a = take((int)(nrand48(state) % SHARED)), b = take((int)(nrand48(state) % SHARED));
        af_array product = CALL(af_mul, a, b, false);
        pthread_mutex_lock(&mutex);
        set(&shared[nrand48(state) % SHARED], product);
        pthread_mutex_unlock(&mutex);
        compute(a, (int)(nrand48(state) % 6));
        OK(af_release_array(a) || af_release_array(b));
    }
    return NULL;
}

// All threads want one result, which is computed over its own input.
static af_array counter;
static pthread_barrier_t barrier;

static void *count_together(void *number) {
    for (int round = 1; round <= 100; round++) {
        if (!number) {
            af_array one = CALL(af_constant, 1, 2, (dim_t[]){SIDE, SIDE}, f32);
            set(&counter, CALL(af_add, counter, one, false));
            OK(af_release_array(one));
        }
        pthread_barrier_wait(&barrier);
        if ((size_t)number % 2) OK(af_eval(counter));
        EXPECT(consume(CALL(af_retain_array, counter)) == round * ELEMENTS);
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

static void share_one_array(void *(*run)(void *number)) {
    pthread_t threads[THREADS];
    counter = CALL(af_constant, 0, 2, (dim_t[]){SIDE, SIDE}, f32);
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++) EXPECT(!pthread_create(&threads[i], NULL, run, (void *)i));
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&barrier);
    OK(af_release_array(counter));
}

// One thread writes to an array while the others read a view of it, and a result pending on that.
static af_array column, doubled;

static void *write_or_read(void *number) {
    for (int round = 1; round <= 100; round++) {
        if (!number) {
            set(&column, CALL(af_index, counter, 2, (af_seq[]){af_span, {0, 0, 1}}));
            set(&doubled, CALL(af_add, column, column, false));
        }
        pthread_barrier_wait(&barrier);
        if (!number) {
            af_array value = CALL(af_constant, round, 1, &(dim_t){1}, f32);
            set(&counter, CALL(af_assign_seq, counter, 2, (af_seq[]){af_span, {0, 0, 1}}, value));
            OK(af_release_array(value));
        }
        for (int i = 0; i < 10; i++) {
            af_array read = CALL(af_retain_array, i % 2 ? doubled : column);
            EXPECT(consume(read) == (1 + i % 2) * (round - 1) * SIDE);
        }
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

static void *release_forever(void *unused) {
    for (;;) OK(af_release_array(CALL(af_create_handle, 1, &(dim_t){ELEMENTS}, f32)));
    return unused;
}

static void fork_children(void) {
    for (int i = 0; i < 30; i++) {
        pid_t child = fork();
        if (!child) {
            alarm(120);
            af_array ones = CALL(af_constant, 1, 2, (dim_t[]){SIDE, SIDE}, f32);
            for (int kind = 0; kind < 6; kind++) compute(ones, kind);
            EXPECT(consume(CALL(af_matmul, ones, ones, AF_MAT_NONE, AF_MAT_NONE)) ==
                   SIDE * ELEMENTS);
            _exit(0);
        }
        int status;
        EXPECT(waitpid(child, &status, 0) == child && status == 0);
    }
    atomic_store(&rounds_left, 0);
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    bool forking = strcmp(argv[1], "fork") == 0, exiting = strcmp(argv[1], "exit") == 0;
    for (int i = 0; i < SHARED; i++)
        shared[i] = CALL(af_constant, 1, 2, (dim_t[]){SIDE, SIDE}, f32);
    atomic_store(&rounds_left, forking || exiting ? 1 << 30 : 1000);
    pthread_t threads[THREADS];
    int count = forking ? 3 : THREADS;
    for (int i = 0; i < count; i++) {
        EXPECT(!pthread_create(&threads[i], NULL, exiting ? release_forever : work,
                               (void *)(size_t)i));
    }
    if (exiting) {
        usleep(100000);
        return 0;
    }
    if (forking) fork_children();
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < SHARED; i++) EXPECT(consume(shared[i]) == ELEMENTS);
    share_one_array(count_together);
    share_one_array(write_or_read);
    OK(af_release_array(column) || af_release_array(doubled));
    size_t live;
    OK(af_device_mem_info(NULL, NULL, NULL, &live));
    EXPECT(live == 0);
    return 0;
}
