// What each function costs: costs [--times] [PATTERNS].
//
// It checks the peak of the memory that a call takes, its results included, against the bytes of
// its arguments and results. With --times it checks nothing, and prints for each function:
//
//   ms       the time for a million f32, in a square, along dimension 0
//   ten      the time for ten times as many, over ten times that
//   ...      the time for other shapes of a million, and beside 50,000 arrays, over the first
//   memory   the greatest peak among those, over the bytes
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/macros.h"
#include "conditions.h"
#include "job.h"
#include "load/plain.h"
#include "misuse/faults.h"
#include "rules.h"

enum { USUAL_BOUND = 4, SLACK = 1 << 19 };

// Those that may take more than the usual bound.
static const struct {
    const char *functions;
    double bound;
} bounds[] = {
    {"af_*_deconv", 20},
    {"af_confidence_cc af_gaussian_kernel af_nearest_neighbour af_hamming_matcher", 8},
    {"af_fft_convolve[23]", 8}, // three spectra, each of a type wider than a byte
    {"af_draw_* af_set_axes_limits_compute",
     10},                    // a float on the host for each byte, and for each point of a grid
    {"af_set_intersect", 5}, // it sorts each set and then both, for a result that may be small
    // An f32 score for each byte of a picture, or six blurs of it. The features are not counted.
    {"af_fast af_harris af_susan af_orb", 10},
    {"af_sift af_gloh", 16},
};

// These take nothing in proportion to their arguments, or use them up.
static const char unmeasured[] =
    "af_is_* af_get_[!d]* af_get_d[bi]* af_get_device af_get_device_[ci]* "
    "af_release_* af_free_* af_delete_* af_alloc_* af_*memory_manager* "
    "afx_mem_* afx_scope_* afx_buffer_alloc af_device_* afx_from_dlpack* "
    "af_*event* *engine* af_set_[!iu]* af_info* af_init af_sync";

static const Workload for_memory[] = {
    {512, 512, f32, 1, 5},
    {720, 720, u8, 0, 5},
    {1, 250000, f32, 1, 5},
};

static const struct {
    const char *name;
    Workload workload;
} for_time[] = {
    {"ms", {1000, 1000, f32, 0, 5}},      {"ten", {3162, 3162, f32, 0, 5}},
    {"dim 1", {1000, 1000, f32, 1, 5}},   {"Nx1", {1000000, 1, f32, 0, 5}},
    {"1xN", {1, 1000000, f32, 1, 5}},     {"Nx3", {333333, 3, f32, 0, 5}},
    {"3xN", {3, 333333, f32, 1, 5}},      {"Nx3 on 1", {333333, 3, f32, 1, 5}},
    {"3xN on 0", {3, 333333, f32, 0, 5}},
};

typedef struct {
    bool succeeded;
    double seconds, memory;
} Cost;

static Cost *cost; // a child's
static bool timed;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double statistic(afx_statistic which) {
    size_t value = 0;
    afx_mem_statistic(&value, 0, which);
    return (double)value;
}

static void run(void *argument) {
    Job *job = argument;
    // The second time, plans are made and pages are mapped.
    for (int turn = 0; turn <= timed && cost->seconds < 0.2; turn++) {
        job_prepare(job);
        afx_mem_reset_peaks(0);
        heap_growth();
        double live = statistic(AFX_MEM_LIVE), start = now();
        if (job_run(job)) return;
        cost->seconds = now() - start;
        double peak = statistic(AFX_MEM_PEAK_LIVE) - live + (double)heap_growth();
        if (!turn) cost->memory = peak / (double)(job_bytes(job) + SLACK);
        job_end(job);
    }
    cost->succeeded = true;
}

static void run_in_crowd(void *job) {
    gather_crowd();
    run(job);
}

// NaN where the function does not take the workload, and infinity where the process dies.
static Cost measure(const Signature *function, Workload workload, void (*how)(void *)) {
    *cost = (Cost){0};
    if (in_child(how, &(Job){function, workload})) return (Cost){false, INFINITY, INFINITY};
    return cost->succeeded ? *cost : (Cost){false, NAN, NAN};
}

static bool stays_in_bounds(const Signature *function, Workload workload) {
    double bound = USUAL_BOUND, memory = measure(function, workload, run).memory;
    for (int i = 0; i < COUNT_OF(bounds); i++) {
        if (matches(function->name, bounds[i].functions)) bound = bounds[i].bound;
    }
    if (memory > bound) {
        fprintf(stderr, "%s on %s takes %.1f times its arguments and results; the bound is %g\n",
                function->name, workload_name(workload), memory, bound);
    }
    return !(memory > bound);
}

static void print_costs(const Signature *function) {
    Cost first = measure(function, for_time[0].workload, run);
    fprintf(stderr, "%-32s %8.2f", function->name, 1000 * first.seconds);
    double memory = first.memory;
    for (int i = 1; i < COUNT_OF(for_time); i++) {
        Cost other = measure(function, for_time[i].workload, run);
        fprintf(stderr, " %8.1f", other.seconds / first.seconds / (i == 1 ? 10 : 1));
        memory = fmax(memory, other.memory);
    }
    fprintf(stderr, " %8.1f %8.1f\n",
            measure(function, for_time[0].workload, run_in_crowd).seconds / first.seconds, memory);
}

int main(int argc, char **argv) {
    timed = argc > 1 && strcmp(argv[1], "--times") == 0;
    const char *patterns = argc > 1 + timed ? argv[1 + timed] : "*";
    cost = shared_memory(sizeof *cost);
    EXPECT(enter_folder() && freopen("/dev/null", "w", stdout));
    if (on_cpu()) OK(af_init());
    if (timed) {
        fprintf(stderr, "%-32s", "");
        for (int i = 0; i < COUNT_OF(for_time); i++) fprintf(stderr, " %8s", for_time[i].name);
        fprintf(stderr, " %8s %8s\n", "crowd", "memory");
    }
    int count = 0, failed = 0;
    for (int i = 0; i < signature_count(); i++) {
        Signature function = signature_at(i);
        if (!matches(function.name, patterns) || matches(function.name, unmeasured) ||
            !has_rules(function.name))
            continue;
        count++;
        if (timed) print_costs(&function);
        for (int w = 0; w < COUNT_OF(for_memory) && !timed; w++)
            failed += !stays_in_bounds(&function, for_memory[w]);
    }
    remove_folder();
    fprintf(stderr, "%d functions, %d failures\n", count, failed);
    return failed || !count;
}
