// Runs the trace that the argument names, on the backend that AF_BACKEND names. Prints the peaks of
// live, reserved and resident bytes, and the driver allocations in the trace's second half. The
// trace "crowd" prints instead the seconds for an allocation and a free among few buffers, and
// among many.
#include <arrayfire.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../test/memory/traces.h"
#include "support.h"

enum { MIB = 1 << 20, PAGE = 4096, SLOTS = 100000, LAYERS = 6, LAPS = 24 };

static void *slots[SLOTS];
static bool touching;
static size_t halfway_calls;

static size_t statistic(afx_statistic which) {
    size_t value;
    check(afx_mem_statistic(&value, -1, which));
    return value;
}

static double uniform(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) / 0x1p53;
}

static void release(int slot) {
    check(af_free_device_v2(slots[slot]));
    slots[slot] = NULL;
}

static void *take(size_t bytes) {
    char *buffer;
    check(af_alloc_device_v2((void **)&buffer, (dim_t)bytes));
    for (size_t at = 0; touching && at < bytes; at += PAGE) buffer[at] = 1;
    return buffer;
}

static void give(void *buffer) { check(af_free_device_v2(buffer)); }

static void end_lap(void) {
    static int laps;
    if (++laps == LAPS / 2) halfway_calls = statistic(AFX_MEM_DRIVER_ALLOCATIONS);
}

// The old buffer lives until the new one is made, as in x = f(x).
static void replace(int slot, double bytes) {
    void *buffer = take((size_t)bytes);
    release(slot);
    slots[slot] = buffer;
}

static bool goes_on(int step, int steps) {
    if (step == steps / 2) halfway_calls = statistic(AFX_MEM_DRIVER_ALLOCATIONS);
    return step < steps;
}

// A network's weights, and its forward and backward passes.
static void train(bool varying) {
    const int widths[LAYERS] = {1024, 4096, 2048, 512, 3072, 1000};
    for (int i = 0; i < LAYERS; i++) replace(10 + i, 4096.0 * widths[i]);
    for (int step = 0; goes_on(step, 200); step++) {
        double rows = varying ? floor(512 + 3584 * uniform()) : 3000;
        for (int i = 0; i < LAYERS; i++) replace(i, 4 * rows * widths[i]);
        for (int i = LAYERS - 1; i >= 0; i--) {
            replace(LAYERS, 4 * rows * widths[i]);
            release(i);
        }
        release(LAYERS);
    }
}

static double time_among(int live) {
    enum { ROUNDS = 100, REPEATS = 2000 };
    for (int i = 0; i < live; i++) replace(i, 1 + 4096 * uniform());
    double best = 1;
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds();
        for (int i = 0; i < REPEATS; i++)
            replace(0, i % 4 ? 1000 * (1 + i % 64) : MIB * (2 + i % 3));
        best = fmin(best, (seconds() - start) / REPEATS);
    }
    return best;
}

static size_t process_bytes(const char *format) {
    FILE *file = fopen("/proc/self/status", "re");
    char line[256];
    size_t kibibytes = 0;
    while (file && fgets(line, sizeof line, file) && sscanf(line, format, &kibibytes) != 1) {}
    if (file) fclose(file);
    return kibibytes * 1024;
}

int main(int argc, char **argv) {
    const char *trace = argc > 1 ? argv[1] : "";
    af_backend backend;
    check(af_get_active_backend(&backend));
    if (strcmp(trace, "crowd") == 0) {
        double few = time_among(10);
        printf("%g %g\n", few, time_among(SLOTS));
        return 0;
    }
    touching = backend == AF_BACKEND_CPU;
    size_t resident = process_bytes("VmRSS: %zu");
    if (strcmp(trace, "fixed") == 0 || strcmp(trace, "batches") == 0) {
        train(strcmp(trace, "batches") == 0);
    } else if (strcmp(trace, "kept") == 0) {
        for (int step = 0; goes_on(step, 150); step++) {
            double rows = floor(1 + 512 * uniform());
            for (int i = 0; i < 3; i++) replace(i, rows * (MIB >> (2 + i)));
            replace(10 + step, rows * 4000);
            for (int i = 0; i < 3; i++) release(i);
        }
    } else if (strcmp(trace, "growing") == 0) {
        for (int step = 0; goes_on(step, 90); step++) replace(0, (20.0 + step) * MIB);
    } else if (strcmp(trace, "random") == 0) {
        for (int step = 0; goes_on(step, 3000); step++) {
            int slot = (int)(64 * uniform());
            replace(slot, exp2(10 + 16 * uniform()));
        }
    } else if (strcmp(trace, "survivors") == 0) {
        for (int step = 0; goes_on(step, 2); step++)
            trace_phases(&(Allocator){take, give, end_lap}, 135);
    } else if (strcmp(trace, "loop") == 0) {
        trace_loop(&(Allocator){take, give, end_lap}, 111, LAPS);
    } else {
        fputs("usage: bench_footprint fixed|batches|kept|growing|random|survivors|loop|crowd\n",
              stderr);
        return 2;
    }
    printf("%zu %zu %zu %zu\n", statistic(AFX_MEM_PEAK_LIVE), statistic(AFX_MEM_PEAK_RESERVED),
           touching ? process_bytes("VmHWM: %zu") - resident : 0,
           statistic(AFX_MEM_DRIVER_ALLOCATIONS) - halfway_calls);
}
