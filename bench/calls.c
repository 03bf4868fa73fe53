// The cost of small calls, which Python's own overhead would hide. Prints seconds per call.
#include <arrayfire.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LONGEST = 10000, BYTES = 40000, ROUNDS = 200, REPEATS = 1000 };

static af_array a, b;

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

// With an argument, only the first, which is all that the GPU benchmark reads.
int main(int argc, char **argv) {
    if (argc > 1) return use_length(24) || report("add24", add);
    return use_length(24) || report("add24", add) || use_length(100) ||
           report("formula100", formula) || report("sum100", total) || use_length(LONGEST) ||
           report("formula10000", formula) || report("sum10000", total) ||
           report("allocate", allocate) || report("malloc", allocate_with_malloc);
}
