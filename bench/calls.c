// The cost of small calls, which Python's own overhead would hide. Prints seconds per call.
#include <arrayfire.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

enum { LONGEST = 10000, BYTES = 40000, ROUNDS = 200, REPEATS = 1000 };
enum { LARGEST_TEAM = 2, TEAM_ROUNDS = 40 };

static const double ROUND_SECONDS = 0.01;

static _Thread_local af_array a, b;

static int add(void) {
    af_array sum;
    return af_add(&sum, a, b, false) || af_eval(sum) || af_release_array(sum);
}

static int make_formula(af_array *result) {
    af_array product, sum;
    return af_mul(&product, a, b, false) || af_add(&sum, product, a, false) ||
           af_sub(result, sum, b, false) || af_release_array(product) || af_release_array(sum);
}

static int formula(void) {
    af_array result;
    return make_formula(&result) || af_eval(result) || af_release_array(result);
}

static int total(void) {
    double sum;
    return af_sum_all(&sum, NULL, a);
}

static int allocate(void) {
    void *pointer;
    return af_alloc_device_v2(&pointer, BYTES) || af_free_device_v2(pointer);
}

static int allocate_with_malloc(void) {
    void *volatile pointer = malloc(BYTES);
    free(pointer);
    return 0;
}

static int report(const char *name, int (*work)(void)) {
    double best = 1;
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds();
        for (int i = 0; i < REPEATS; i++) {
            if (work()) return 1;
        }
        if (af_sync(-1)) return 1;
        double each = (seconds() - start) / REPEATS;
        if (each < best) best = each;
    }
    printf("%s %g\n", name, best);
    return 0;
}

static int computes_correctly(dim_t length) {
    static float x[LONGEST], y[LONGEST], sums[LONGEST], values[LONGEST];
    af_array sum, result;
    double rest;
    int right = !af_add(&sum, a, b, false) && !make_formula(&result) && !af_get_data_ptr(x, a) &&
                !af_get_data_ptr(y, b) && !af_get_data_ptr(sums, sum) &&
                !af_get_data_ptr(values, result) && !af_sum_all(&rest, NULL, a) &&
                !af_release_array(sum) && !af_release_array(result);
    for (dim_t i = 0; i < length && right; i++) {
        float error = values[i] - (x[i] * y[i] + x[i] - y[i]);
        right = sums[i] == x[i] + y[i] && error * error < 1e-12F;
        rest -= x[i];
    }
    return right && rest * rest < 1e-4;
}

static int use_length(dim_t length) {
    return af_release_array(a) || af_release_array(b) || af_randu(&a, 1, &length, f32) ||
           af_randu(&b, 1, &length, f32) || !computes_correctly(length);
}

// Threads that each call on arrays of their own, in rounds that start and end together.
typedef struct {
    int (*work)(void);
    dim_t length;
    int repeats; // in a round
    pthread_barrier_t barrier;
    _Atomic int failed;
} Team;

static void *take_part(void *context) {
    Team *team = context;
    int failed = use_length(team->length);
    for (int round = 0; round < TEAM_ROUNDS; round++) {
        pthread_barrier_wait(&team->barrier);
        for (int i = 0; i < team->repeats && !failed; i++) failed = team->work();
        pthread_barrier_wait(&team->barrier);
    }
    team->failed |= failed || af_release_array(a) || af_release_array(b);
    return NULL;
}

// The time is divided among the calls of all the threads.
static int report_team(const char *name, int (*work)(void), dim_t length, int size) {
    Team team = {work, length, REPEATS};
    pthread_t threads[LARGEST_TEAM];
    pthread_barrier_init(&team.barrier, NULL, (unsigned)size + 1);
    for (int i = 0; i < size; i++) {
        if (pthread_create(&threads[i], NULL, take_part, &team)) exit(1);
    }
    double best = 1;
    for (int round = 0; round < TEAM_ROUNDS; round++) {
        double start = seconds();
        pthread_barrier_wait(&team.barrier);
        pthread_barrier_wait(&team.barrier);
        double each = (seconds() - start) / team.repeats / size;
        if (each < best) best = each;
        team.repeats = 1 + (int)(ROUND_SECONDS / (best * size));
    }
    for (int i = 0; i < size; i++) pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&team.barrier);
    printf("%s/%d %g\n", name, size, best);
    return team.failed;
}

static int report_teams(const char *name, int (*work)(void), dim_t length) {
    return report_team(name, work, length, 1) || report_team(name, work, length, LARGEST_TEAM);
}

// With an argument, only the first, which is all that the GPU benchmark reads.
int main(int argc, char **argv) {
    if (argc > 1) return use_length(24) || report("add24", add);
    return use_length(24) || report("add24", add) || use_length(100) ||
           report("formula100", formula) || report("sum100", total) || use_length(LONGEST) ||
           report("formula10000", formula) || report("sum10000", total) ||
           report("allocate", allocate) || report("malloc", allocate_with_malloc) ||
           report_teams("add24", add, 24) || report_teams("formula100", formula, 100) ||
           report_teams("formula10000", formula, LONGEST) || report_teams("sum100", total, 100) ||
           report_teams("allocate", allocate, 1);
}
