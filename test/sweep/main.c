// Runs every function under hard conditions, at sizes that reach threads and libraries:
//
//   sweep [--full] [--only CONDITIONS] [PATTERNS]
//
// Each run has a new process, so that whatever starts at first use starts under those conditions.
// It must give the same bits as a run in peace. --full adds types and shapes.
#include <malloc.h>
#include <string.h>

#include "base/macros.h"
#include "conditions.h"
#include "job.h"
#include "load/plain.h"
#include "rules.h"

// The first group holds all at once. The others have runs of their own.
static const char *chosen = "stack signals fork crowd locale float pending  starved empty";

static const Workload workloads[] = {
    {520, 520, f32, 0, 5},  {520, 520, f64, 1, 31}, {520, 520, c32, 1, 3}, {520, 520, c64, 0, 9},
    {520, 520, u8, 1, 15},  {520, 520, s32, 0, 3},  {520, 520, f16, 0, 5}, {1000003, 1, f32, 0, 9},
    {1, 300000, f64, 1, 9}, {3, 100000, u8, 1, 5},
};

// Their results are unspecified, or tell of the conditions themselves.
static const char varying[] =
    "af_create_handle af_device_mem_info af_print_mem_info afx_mem_s[nt]* "
    "af_get_allocated_bytes af_get_data_ref_count af_is_owner af_get_available_backends "
    "af_get_backend_count";

// They have no answer for an empty array.
static const char refuse_empty[] =
    "af_max_ragged af_median* afx_quantile af_topk af_*m[ai][xn]_all* af_get_scalar "
    "af_create_strided_array af_confidence_cc af_*_deconv *_image_memory af_save_image* "
    "af_load_image* "
    "af_unwrap af_wrap* af_resize af_scale af_skew af_transform af_transform_v2 af_translate "
    "af_hamming_matcher af_nearest_neighbour af_homography";

typedef struct {
    af_err error;
    uint64_t digest;
    size_t spare; // of address space
    char message[256];
} Result;

static Result *result; // a child's
static bool full;

static bool wanted(const char *condition) { return matches(condition, chosen); }

static void record(Job *job, af_err error) {
    result->error = error;
    snprintf(result->message, sizeof result->message, "%s", last_message());
    if (!error && !matches(job->function->name, varying)) result->digest = job_digest(job);
}

static void prepare(Job *job) {
    EXPECT(freopen("printed", "w", stdout));
    job_prepare(job);
}

static void run_in_peace(void *job) {
    prepare(job);
    record(job, job_run(job));
}

static void *work_under_strain(void *argument) {
    Job *job = argument;
    if (wanted("signals")) start_signals();
    if (wanted("crowd")) gather_crowd();
    job->pending = wanted("pending");
    prepare(job);
    if (wanted("fork")) start_forking();
    if (wanted("float")) enter_float_mode();
    af_err error = job_run(job);
    if (wanted("float")) EXPECT(leave_float_mode());
    if (wanted("fork")) stop_forking();
    record(job, error);
    return NULL;
}

static void run_under_strain(void *job) {
    if (wanted("locale")) enter_locale();
    if (wanted("stack")) on_small_stack(work_under_strain, job);
    else work_under_strain(job);
}

// Grants more and more room until the call succeeds. Had a failure changed anything, the result
// would show it.
static void *work_starved(void *job) {
    prepare(job);
    af_err error = AF_ERR_NO_MEM;
    for (size_t spare = 0; error == AF_ERR_NO_MEM && spare < (size_t)4 << 30;
         spare += spare / (full ? 8 : 1) + (32 << 10)) {
        af_device_gc();
        malloc_trim(0);
        limit_address_space(result->spare = spare);
        error = job_run(job);
        limit_address_space(SIZE_MAX);
    }
    record(job, error);
    return NULL;
}

// The main thread's stack would need room to grow, and another thread's heap has some in reserve.
static void run_starved(void *job) {
    mallopt(M_ARENA_MAX, 1);
    on_small_stack(work_starved, job);
}

static int passed, failed;

// Gives whether the function took the arguments. Without `expected`, it need not.
static bool check(Job *job, const char *how, void (*run)(void *), const Result *expected,
                  bool must_succeed) {
    *result = (Result){0};
    const char *fault = in_child(run, job);
    bool refused = result->error == AF_ERR_NO_MEM ||
                   (result->error >= AF_ERR_ARG && result->error <= AF_ERR_BATCH) ||
                   result->error == AF_ERR_NOT_SUPPORTED;
    if (!fault && refused && !must_succeed) return false;
    if (!fault && result->error) fault = *result->message ? result->message : "no message";
    if (!fault && expected && result->digest != expected->digest) fault = "the result differs";
    if (fault) {
        fprintf(stderr, "%s on %s, %s", job->function->name, workload_name(job->workload), how);
        if (run == run_starved) fprintf(stderr, " to %zu KiB", result->spare >> 10);
        fprintf(stderr, ": %s\n", fault);
    }
    ++*(fault ? &failed : &passed);
    return !fault;
}

typedef struct {
    Signature function;
    struct {
        bool valid;
        Result result;
    } in_peace[COUNT_OF(workloads)];
} Subject;

static void sweep_in_peace(Subject *subject) {
    Job job = {&subject->function};
    for (int w = 0; w < (full ? COUNT_OF(workloads) : 1); w++) {
        job.workload = workloads[w];
        subject->in_peace[w].valid = check(&job, "in peace", run_in_peace, NULL, w == 0);
        subject->in_peace[w].result = *result;
        // Drivers do not survive it.
        if (subject->in_peace[w].valid && wanted("starved") && on_cpu())
            check(&job, "starved", run_starved, &subject->in_peace[w].result, true);
    }
    job.workload = (Workload){0, 1, f32, 0, 3};
    if (wanted("empty"))
        check(&job, "empty", run_in_peace, NULL, !matches(job.function->name, refuse_empty));
}

static void sweep_under_strain(const Subject *subject) {
    for (int w = 0; w < COUNT_OF(workloads); w++) {
        Job job = {&subject->function, workloads[w]};
        if (subject->in_peace[w].valid)
            check(&job, "under strain", run_under_strain, &subject->in_peace[w].result, true);
    }
}

int main(int argc, char **argv) {
    const char *patterns = "*";
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--full") == 0) full = true;
        else if (strcmp(argv[i], "--only") == 0 && i + 1 < argc) chosen = argv[++i];
        else patterns = argv[i];
    }
    result = shared_memory(sizeof *result);
    EXPECT(enter_folder());
    // The children of the CPU backend inherit what would take each of them long.
    if (on_cpu()) OK(af_init());
    Subject *subjects = calloc((size_t)signature_count(), sizeof *subjects), *end = subjects;
    for (int i = 0; i < signature_count(); i++) {
        end->function = signature_at(i);
        if (matches(end->function.name, patterns) && has_rules(end->function.name))
            sweep_in_peace(end++);
    }
    if (on_cpu() && wanted("crowd")) gather_crowd();
    for (const Subject *subject = subjects; subject < end; subject++) sweep_under_strain(subject);
    remove_folder();
    fprintf(stderr, "%d runs of %d functions passed, %d failed\n", passed, (int)(end - subjects),
            failed);
    free(subjects);
    return failed || !passed;
}
