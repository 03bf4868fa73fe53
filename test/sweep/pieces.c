// Whether large calls offer the CPU's pool work for 64 cores: pieces [--times PATTERNS].
//
// Each call of the table must have a loop of 64 independent pieces, and give the same bits as when
// it is cut for one thread. --times checks nothing. It runs any function in many shapes, times its
// pieces one by one, and prints how much faster 64 ideal cores would be and what would hold them
// up.
#include <string.h>

#include "base/macros.h"
#include "conditions.h"
#include "counted_pool.h"
#include "job.h"
#include "load/plain.h"
#include "rules.h"

enum { K = 1 << 10, M = 1 << 20 };

// One function for each way of cutting work.
static const struct {
    const char *functions;
    Workload workload;
} calls[] = {
    {"af_sum af_histogram", {5000, 3000, u8, 1}},
    {"af_sum af_imax af_var_v2 af_accum af_sum_by_key af_lookup", {2 * K, 2 * K, f32, 1}},
    {"af_sum_all af_add af_randu af_transpose af_where af_dot af_sort af_sparse_convert_to af_fft2 "
     "af_convolve2 af_dilate af_rotate",
     {2 * K, 2 * K, f32, 0, 5}},
    {"af_accum af_median_all", {4 * M, 1, f32}},
    {"af_sort af_sort_index af_topk", {M, 1, f32, 0, 5}},
    {"af_sort af_sort_index", {M, 1, s32}}, // of few values
    {"af_sort", {M, 1, f64}},
    {"af_accum af_matmul", {4, M, f32, 1}},
    {"af_sum_by_key", {64, 64 * K, f32, 1}},
    {"af_sat", {2 * K, 2 * K, u8}},
    {"af_matmul", {768, 768, f32}},
    {"af_fft", {128 * K, 1, c32}},
    {"af_fft", {256 * K, 1, c32}},
    {"af_inverse", {16, 16, f32, .batch = {256, 1}}},
};

static const Workload shapes[] = {
    {2 * K, 2 * K, f32, 0, 5}, {2 * K, 2 * K, f32, 1, 15},
    {4 * M, 1, f32, 0, 5},     {M, 4, f32, 0, 5},
    {4, M, f32, 1, 5},         {64, 64 * K, f32, 1, 5},
    {2 * K, 2 * K, u8, 0, 5},  {32, 32, f32, 0, 5, {4 * K, 1}},
};

static void check_pieces(void *argument) {
    Job *job = argument;
    uint64_t digests[2];
    job_prepare(job);
    for (int turn = 0; turn < 2; turn++) {
        job_rewind(job);
        OK(af_set_seed(1));
        pool_take_counts(turn ? CORES : 1, false);
        OK(job_run(job));
        long long pieces = pool_take_counts(1, false).widest;
        if (turn && pieces < CORES) fprintf(stderr, "%lld pieces\n", pieces);
        EXPECT(!turn || pieces >= CORES);
        digests[turn] = job_digest(job);
    }
    EXPECT(digests[0] == digests[1]);
}

static void print_speedup(void *argument) {
    Job *job = argument;
    job_prepare(job);
    pool_take_counts(CORES, false);
    if (job_run(job)) return; // which makes plans, and maps pages
    job_rewind(job);
    pool_take_counts(CORES, true);
    double start = thread_seconds();
    if (job_run(job)) return;
    double total = thread_seconds() - start;
    PoolCounts counts = pool_take_counts(1, false);
    double serial = total - counts.work, span = serial + counts.span;
    fprintf(
        stderr,
        "%-24s %-32s %7.1f ms %5lld pieces %4.1f times: %3.0f%% serial, %2.0f%% in %lld pieces\n",
        job->function->name, workload_name(job->workload), 1000 * total, counts.widest,
        total / span, 100 * serial / span, 100 * counts.slowest.span / span, counts.slowest.pieces);
}

// Gives the number of failures.
static int each_function(const char *patterns, Workload workload, void (*action)(void *)) {
    int count = 0, failed = 0;
    for (int i = 0; i < signature_count(); i++) {
        Signature function = signature_at(i);
        if (!matches(function.name, patterns) || !has_rules(function.name)) continue;
        const char *fault = in_child(action, &(Job){&function, workload});
        if (fault) fprintf(stderr, "%s on %s: %s\n", function.name, workload_name(workload), fault);
        failed += fault != NULL;
        count++;
    }
    return failed + !count;
}

int main(int argc, char **argv) {
    bool timed = argc > 2 && strcmp(argv[1], "--times") == 0;
    setenv("AF_NUM_THREADS", "64", true);
    EXPECT(enter_folder() && freopen("/dev/null", "w", stdout));
    OK(af_init());
    int failed = 0;
    for (int i = 0; timed && i < COUNT_OF(shapes); i++)
        failed += each_function(argv[2], shapes[i], print_speedup);
    for (int i = 0; !timed && i < COUNT_OF(calls); i++)
        failed += each_function(calls[i].functions, calls[i].workload, check_pieces);
    remove_folder();
    return failed != 0;
}
