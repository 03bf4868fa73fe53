// Threads that make small calls, each from caches of its own: threads_callers [fork|sandbox].
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "plain.h"

enum { KIB = 1 << 10, MIB = 1 << 20, LENGTH = 24, MOST_THREADS = 80 };

static pthread_barrier_t barrier;

static void meet(void) { pthread_barrier_wait(&barrier); }

static void run_threads(int count, void *(*run)(void *number)) {
    pthread_t threads[MOST_THREADS];
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (int i = 0; i < count; i++)
        EXPECT(!pthread_create(&threads[i], NULL, run, (void *)(size_t)i));
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&barrier);
}

static size_t statistic(afx_statistic which) {
    size_t value;
    OK(afx_mem_statistic(&value, -1, which));
    return value;
}

static void *allocated(size_t bytes) {
    void *pointer;
    OK(af_alloc_device_v2(&pointer, (dim_t)bytes));
    return pointer;
}

static af_array filled(double value) { return CALL(af_constant, value, 1, &(dim_t){LENGTH}, f32); }

static void add_once(af_array ones) {
    af_array sum = CALL(af_add, ones, ones, false);
    OK(af_eval(sum));
    EXPECT(consume(sum) == 2 * LENGTH);
}

// Enough calls that the thread's locks come to favour it.
static void settle_in(void) {
    af_array ones = filled(1);
    for (int i = 0; i < 2500; i++) add_once(ones);
    OK(af_release_array(ones));
}

static void expect_nothing_held(void) {
    OK(af_device_gc());
    EXPECT(!statistic(AFX_MEM_LIVE) && !statistic(AFX_MEM_RESERVED));
    EXPECT(!statistic(AFX_MEM_LIVE_BUFFERS) && !statistic(AFX_MEM_LIVE_HANDLES));
    OK(afx_mem_reset_peaks(-1));
}

// Threads take turns to fill and empty places, so that a model knows the figures. They are seldom
// looked at, because that empties the caches.
static struct {
    struct {
        void *held;
        size_t bytes;
    } places[6];
    size_t live, peak;
    unsigned seed;
} model;

static void change_place(size_t i, size_t bytes) {
    void **held = &model.places[i].held;
    if (*held) {
        OK(i % 2 ? af_free_device_v2(*held) : af_release_array(*held));
        *held = NULL;
        model.live -= model.places[i].bytes;
    } else if (bytes) {
        *held = i % 2 ? allocated(bytes) : CALL(af_create_handle, 1, &(dim_t){(dim_t)bytes}, u8);
        model.live += model.places[i].bytes = bytes;
        if (model.live > model.peak) model.peak = model.live;
    }
}

static void *take_turns(void *number) {
    for (size_t turn = 0; turn < 900; turn++, meet()) {
        if (turn % 3 != (size_t)number) continue;
        for (int steps = rand_r(&model.seed) % 12; steps > 0; steps--)
            change_place((size_t)rand_r(&model.seed) % 6, KIB << rand_r(&model.seed) % 3 * 3);
        if (rand_r(&model.seed) % 10) continue;
        EXPECT(statistic(AFX_MEM_PEAK_LIVE) == model.peak && statistic(AFX_MEM_LIVE) == model.live);
        OK(afx_mem_reset_peaks(-1));
        model.peak = model.live;
    }
    for (size_t i = 0; i < 6 && !number; i++) change_place(i, 0);
    return NULL;
}

// While one thread sleeps on a full cache, another collects, or needs all the memory.
static void *sleep_on_cache(void *number) {
    if (number) {
        void *pointers[24];
        settle_in();
        for (int i = 0; i < 24; i++) pointers[i] = allocated(MIB / 4);
        for (int i = 0; i < 24; i++) OK(af_free_device_v2(pointers[i]));
    }
    meet();
    if (!number) expect_nothing_held();
    if (!number) OK(afx_mem_set_limit(-1, 4 * (size_t)MIB));
    for (size_t turn = 0; turn < 6; turn++, meet()) {
        if (turn % 2 != (size_t)number) continue;
        void *pointers[4], *extra;
        int count = number ? 1 : 3;
        for (int i = 0; i < count; i++) pointers[i] = allocated(number ? 4 * MIB : MIB);
        EXPECT(!number || af_alloc_device_v2(&extra, 1) == AF_ERR_NO_MEM);
        for (int i = 0; i < count; i++) OK(af_free_device_v2(pointers[i]));
    }
    if (!number) OK(afx_mem_set_limit(-1, 0));
    return NULL;
}

static void expect_refusal(af_err error, const char *words) {
    char *message;
    af_get_last_error(&message, NULL);
    EXPECT(error && message && strstr(message, words));
    OK(af_free_host(message));
}

// One thread frees what the other allocated and freed, or both free one pointer at once.
static _Atomic(char *) contested;
static atomic_int winners;

static void *free_twice(void *number) {
    for (int round = 0; round < 300; round++) {
        if (!number) {
            OK(af_free_device_v2(allocated(KIB)));
            contested = allocated(KIB);
            winners = 0;
            if (round % 2) OK(af_free_device_v2(contested));
        }
        meet();
        if (round % 4 == 1) expect_refusal(af_free_device_v2(contested + 8), "already freed");
        af_err error = af_free_device_v2(contested);
        if (error) expect_refusal(error, "already freed");
        winners += !error;
        meet();
        EXPECT(winners == !(round % 2));
        meet();
    }
    return NULL;
}

// Handles are used while others release them. Their graphs have parts from every thread.
static _Atomic(af_array) shelves[4];

static void *use_or_release(void *number) {
    unsigned seed = (unsigned)(size_t)number;
    settle_in();
    af_array ones = filled(1);
    for (int round = 0; round < 3000; round++) {
        af_array product, other = atomic_load(&shelves[rand_r(&seed) % 4]);
        af_err error = af_mul(&product, ones, other, false);
        if (error) {
            expect_refusal(error, "already been released");
            continue;
        }
        if (round % 3 == 0) error = af_eval(other);
        EXPECT(!error || error == AF_ERR_INVALID_ARRAY);
        if (round % 5 == 0) add_once(product);
        if (round % 7 == 0) set(&product, CALL(af_shift, product, 1, 0, 0, 0));
        if (round % 11 == 0) set(&product, filled(1));
        if (round % 500 == 0) OK(af_device_gc());
        OK(af_release_array(atomic_exchange(&shelves[rand_r(&seed) % 4], product)));
    }
    OK(af_release_array(ones));
    return NULL;
}

// More threads than there are caches. Each leaves handles behind, and calls again as it ends.
static af_array left[MOST_THREADS];
static pthread_key_t last_words;

static void call_at_end(void *array) {
    add_once(array);
    OK(af_release_array(array));
}

static void *leave_handles(void *number) {
    af_array ones = filled(1);
    OK(af_release_array(CALL(af_randu, 1, &(dim_t){LENGTH}, f32)));
    meet();
    for (int i = 0; i < 30; i++) add_once(ones);
    left[(size_t)number] = CALL(af_add, ones, ones, false);
    EXPECT(!pthread_setspecific(last_words, ones));
    return NULL;
}

// However an array came by the user's memory, freeing the pointer must not put that in a cache.
static void free_what_an_array_holds(void) {
    for (int offset = 0; offset <= 64; offset += 64) {
        OK(af_free_device_v2(allocated(KIB)));
        char *pointer = allocated(KIB);
        af_array array = CALL(af_device_array, pointer + offset, 1, &(dim_t){LENGTH}, f32);
        OK(af_free_device_v2(pointer));
        void *other = allocated(KIB);
        EXPECT(other != pointer && statistic(AFX_MEM_LIVE_BUFFERS) == 2);
        OK(af_free_device_v2(other) || af_release_array(array));
    }
}

static void count_each_kind(void) {
    af_array array = CALL(af_randu, 1, &(dim_t){LENGTH}, f32), twin = CALL(af_retain_array, array);
    af_array view = CALL(af_index, array, 1, &(af_seq){0, 1, 1}), pending = filled(1);
    af_random_engine engine = CALL(af_create_random_engine, AF_RANDOM_ENGINE_DEFAULT, 1);
    af_event event;
    afx_scope scope;
    OK(af_create_event(&event) || afx_scope_begin(&scope, "scope", NULL));
    EXPECT(statistic(AFX_MEM_LIVE_HANDLES) == 7);
    OK(af_release_array(array) || af_release_array(twin) || af_release_array(view));
    OK(af_release_array(pending) || af_release_random_engine(engine));
    EXPECT(af_release_array(array) && statistic(AFX_MEM_LIVE_HANDLES) == 2);
    OK(af_delete_event(event) || afx_scope_end(scope));
}

// A child uses the handles of threads that it lacks, and collects their caches.
static atomic_bool has_forked;

static void *fork_or_call(void *number) {
    af_array ones = filled(1);
    atomic_store(&shelves[(size_t)number], ones);
    meet();
    while (number && !has_forked) add_once(ones);
    for (int i = 0; !number && i < 20; i++) {
        usleep(5000);
        pid_t child = fork();
        if (!child) {
            alarm(120);
            for (int k = 0; k < 4; k++) add_once(shelves[k]), OK(af_release_array(shelves[k]));
            OK(af_device_gc());
            _exit(statistic(AFX_MEM_LIVE_HANDLES) > 3); // one sum for each of the others
        }
        int status;
        EXPECT(waitpid(child, &status, 0) == child && status == 0);
    }
    has_forked = true;
    OK(af_release_array(ones));
    return NULL;
}

// With many threads to a processor, some have always been stopped while they held their locks.
static void *fork_in_crowd(void *number) {
    af_array ones = filled(1);
    OK(af_eval(ones));
    meet();
    while (number && !has_forked) {
        af_array sum = CALL(af_add, ones, ones, false);
        OK(af_eval(sum) || af_release_array(sum));
    }
    if (!number) {
        usleep(100000);
        pid_t child = fork();
        if (!child) add_once(ones), _exit(0);
        has_forked = true;
        int status;
        EXPECT(waitpid(child, &status, 0) == child && status == 0);
    }
    OK(af_release_array(ones));
    return NULL;
}

static void keep_to_one_processor(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    EXPECT(!sched_setaffinity(0, sizeof one, &one));
}

// A process may enter a sandbox after it has loaded the library. Each refused barrier costs a nap.
static atomic_int refusals;

static void count_refusal(int signal) { refusals++; }

static void refuse_barriers(void) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    signal(SIGSYS, count_refusal);
    EXPECT(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    EXPECT(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, filter}));
}

static void *visit_in_sandbox(void *number) {
    for (int round = 0; round < 3; round++, meet()) {
        if (number) settle_in();
        meet();
        if (number) continue;
        refusals = 0;
        expect_nothing_held();
        EXPECT(!round || !refusals);
    }
    return NULL;
}

int main(int argc, char **argv) {
    if (argc > 1 && !strcmp(argv[1], "sandbox")) {
        expect_nothing_held();
        refuse_barriers();
        run_threads(2, visit_in_sandbox);
        return 0;
    }
    if (argc > 1) {
        alarm(120);
        run_threads(4, fork_or_call);
        has_forked = false;
        keep_to_one_processor();
        run_threads(60, fork_in_crowd);
        expect_nothing_held();
        return 0;
    }
    count_each_kind();
    free_what_an_array_holds();
    expect_nothing_held();
    run_threads(3, take_turns);
    expect_nothing_held();
    run_threads(2, sleep_on_cache);
    run_threads(2, free_twice);
    expect_nothing_held();

    for (int i = 0; i < 4; i++) shelves[i] = filled(1);
    run_threads(4, use_or_release);
    for (int i = 0; i < 4; i++) EXPECT(consume(shelves[i]) == LENGTH);
    expect_nothing_held();

    EXPECT(!pthread_key_create(&last_words, call_at_end));
    for (int round = 0; round < 2; round++) {
        run_threads(MOST_THREADS, leave_handles);
        EXPECT(statistic(AFX_MEM_LIVE_HANDLES) == MOST_THREADS);
        for (int i = 0; i < MOST_THREADS; i++) EXPECT(consume(left[i]) == 2 * LENGTH);
    }
    expect_nothing_held();
    return 0;
}
