// The cost of small calls, which Python's own overhead would hide. Prints seconds per call.
#include <arrayfire.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ELEMENTS = 24, BYTES = 40000, ROUNDS = 200, REPEATS = 2000 };

static af_array a, b;

static int add(void) {
    af_array sum;
    return af_add(&sum, a, b, false) || af_eval(sum) || af_release_array(sum);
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

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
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

static int adds_correctly(void) {
    float x[ELEMENTS], y[ELEMENTS], z[ELEMENTS];
    af_array sum;
    int right = !af_add(&sum, a, b, false) && !af_get_data_ptr(z, sum) && !af_get_data_ptr(x, a) &&
                !af_get_data_ptr(y, b) && !af_release_array(sum);
    for (int i = 0; i < ELEMENTS && right; i++) right = z[i] == x[i] + y[i];
    return right;
}

int main(void) {
    const dim_t length = ELEMENTS;
    return af_randu(&a, 1, &length, f32) || af_randu(&b, 1, &length, f32) || !adds_correctly() ||
           report("add", add) || report("allocate", allocate) ||
           report("malloc", allocate_with_malloc);
}
