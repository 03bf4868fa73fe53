// What every function asks of a GPU at full size, in many shapes: launches [--show] [PATTERNS].
//
// The bounds are loose, to catch a cliff in any function; test/gpu/budgets has the tight ones.
// --show prints each call's log. The stand-ins skip compiling, unless STANDIN_SKIP says otherwise.
#include <string.h>

#include "base/macros.h"
#include "conditions.h"
#include "job.h"
#include "load/plain.h"
#include "rules.h"
#include "standin.h"

enum { K = 1 << 10, M = 1 << 20, MOST_ROUNDS = 12 };

static const Workload workloads[] = {
    {4 * K, 4 * K, f32, 0, 5}, {4 * K, 4 * K, f32, 1, 15},    {16 * M, 1, f32, 0, 5},
    {1, 16 * M, f32, 1, 5},    {4 * M, 4, f32, 0, 5},         {4 * M, 4, f32, 1, 5},
    {4, 4 * M, f32, 0, 5},     {4, 4 * M, f32, 1, 5},         {32, 32, f32, 0, 5, {16 * K, 1}},
    {4, 4, f32, 1, 3, {1, M}}, {64, 64, f32, 0, 3, {64, 64}}, {4 * K, 4 * K, u8, 0, 5},
    {1920, 1080, u8, 1, 7},    {4, 4 * M, s32, 1, 3},         {4 * K, 4 * K, f16, 1, 3},
    {4 * K, 4 * K, c32, 0, 3},
};

// Their work is the host's, or they have none.
static const char unmeasured[] =
    "af_is_* af_get_* af_set_[!iu]* af_release_* af_free_* af_delete_* af_alloc_* af_device_* "
    "af_lock_* " WINDOW_FUNCTIONS
    "*memory_manager* *event* *engine* afx_mem_* afx_scope_* afx_buffer_* *dlpack* af_info* "
    "af_*_image* afx_*_image* af_save_array af_read_array* *_npy af_print* af_array_to_string "
    "af_create_array af_create_strided_array af_write_array afx_wrap_array *_from_ptr afx_eig";

typedef struct {
    long work; // launches and calls of the maths libraries
    long waits;
    long transferred; // KiB
    long share;       // the fewest elements of the largest array that a block may have
    long blocks;      // the fewest in the widest launch of a large call
    long local;       // bytes in a thread
} Bound;

static const Bound usual = {
    .work = 20, .waits = 3, .transferred = 64, .share = 32, .blocks = 100, .local = 64};

// What a row leaves out is as usual. The first that matches holds.
static const struct {
    const char *functions;
    Bound bound;
} exceptions[] = {
    // Each is several steps that are within bounds.
    {"af_set_* af_sparse_convert_to", {.work = 64}},
    {"af_*_deconv af_fft_convolve? af_regions", {.work = 40}},
    {"afx_scatter afx_quantile", {.work = 32}},
    {"af_confidence_cc", {.work = 90, .waits = 12}},
    {"af_fast af_harris af_susan", {.work = 40}},
    // For each level or octave. The host reads that each has a million keypoints, which are
    // described in batches.
    {"af_orb", {.work = 100, .waits = 6}},
    {"af_sift af_gloh", {.work = 3400, .waits = 27, .share = 8}},
    {"af_*_nn", {.work = 460}}, // strips, each of which fills the card
    // The host reads what looks like an underflow, so these start again with scaling.
    {"af_product*_all af_norm af_rank", {.work = 36, .waits = 4}},
    // The host reads the pivots or a status of each matrix. cuSOLVER has no batched SVD beyond a
    // side
    // of 32, and the others take a batch in parts.
    {"af_svd* af_pinverse", {.work = 4200, .transferred = 4100}},
    {"afx_eigh af_qr* af_cholesky* af_inverse af_solve", {.work = 200, .transferred = 5120}},
    {"af_lu*", {.transferred = 65 * K}},
    // The result, or the work, is far smaller or larger than the largest array.
    {"af_diag_extract af_sparse_get_row_idx", {.blocks = 1}},
    {"af_create_sparse_array", {.waits = 4, .blocks = 1}},
    {"af_hamming_matcher af_nearest_neighbour", {.share = 16}},
    {"af_gaussian_kernel", {.transferred = 65 * K}}, // the host makes one row and one column
    {"af_medfilt*", {.local = 512}},                 // of which a small window touches little
};

static Bound bound_for(const char *function) {
    for (int i = 0; i < COUNT_OF(exceptions); i++) {
        if (!matches(function, exceptions[i].functions)) continue;
        Bound own = exceptions[i].bound;
#define EITHER(member) own.member ? own.member : usual.member
        return (Bound){EITHER(work),  EITHER(waits),  EITHER(transferred),
                       EITHER(share), EITHER(blocks), EITHER(local)};
    }
    return usual;
}

static bool shows;

typedef struct {
    StandinLog log;
    long elements, allocations;
} Round;

// `answer` is what the host reads from the device.
static bool run_once(Job *job, long long answer, Round *round) {
    long allocations = standin_calls("cuMemAlloc");
    standin_answer(M);
    job_prepare(job);
    standin_answer(answer);
    standin_take_log();
    af_err error = job_run(job);
    *round =
        (Round){standin_take_log(), job_elements(job), standin_calls("cuMemAlloc") - allocations};
    round->log.waits--; // the job's own
    job_end(job);
    return !error;
}

// Repeats the call until it has settled. What the host reads is taken for a count, or if the call
// then fails, for a flag.
static bool run(Job *job, Round *round) {
    long long answer = M;
    OK(af_device_gc());
    if (!run_once(job, answer, round) && !run_once(job, answer = 0, round)) return false;
    for (int i = 0; i < MOST_ROUNDS && round->allocations; i++) run_once(job, answer, round);
    return true;
}

static bool within(const Job *job, const char *what, long count, long most) {
    if (count > most) {
        printf("%s on %s: %ld %s, over %ld\n", job->function->name, workload_name(job->workload),
               count, what, most);
    }
    return count <= most;
}

static bool keeps_bounds(const Job *job, const Round *round) {
    const Bound bound = bound_for(job->function->name);
    const StandinLog *log = &round->log;
    bool kept = within(job, "launches and calls", log->launches + log->vendor, bound.work);
    kept &= within(job, "waits", log->waits, bound.waits);
    kept &= within(job, "bytes to and from the host", log->transferred, bound.transferred * K);
    kept &= within(job, "blocks", log->blocks, MAXIMUM(round->elements, M) / bound.share);
    if (round->elements >= M && log->threads && !log->vendor)
        kept &= within(job, "blocks too few", bound.blocks - log->blocks, 0);
    kept &= within(job, "bytes of local memory", log->local, bound.local);
    kept &= within(job, "allocations in a steady loop", round->allocations, 0);
    return kept;
}

static void check_function(void *function) {
    bool kept = true;
    for (int w = 0; w < COUNT_OF(workloads); w++) {
        Job job = {function, workloads[w], .blank = true};
        Round round;
        bool ran = run(&job, &round);
        for (char *at = round.log.lines; (at = strchr(at, '\n'));) *at = ';';
        if (shows) {
            printf("%s on %s: %s\n", job.function->name, workload_name(job.workload),
                   ran ? round.log.lines : last_message());
        }
        if (ran) kept &= keeps_bounds(&job, &round);
    }
    fflush(stdout);
    _exit(!kept);
}

int main(int argc, char **argv) {
    shows = argc > 1 && strcmp(argv[1], "--show") == 0;
    const char *patterns = argc > 1 + shows ? argv[1 + shows] : "*";
    setenv("AF_BACKEND", "cuda", true);
    setenv("STANDIN_MEMORY_MIB", "81920", true);
    // What has not been compiled is of no use to another test.
    if (!getenv("STANDIN_SKIP")) setenv("AF_JIT_KERNEL_CACHE_DIRECTORY", "/dev/null", true);
    setenv("STANDIN_SKIP", "compiling", false);
    int count = 0, failed = 0;
    for (int i = 0; i < signature_count(); i++) {
        Signature function = signature_at(i);
        if (!matches(function.name, patterns) || matches(function.name, unmeasured) ||
            !has_rules(function.name))
            continue;
        count++;
        const char *fault = in_child(check_function, &function);
        if (fault) fprintf(stderr, "%s: %s\n", function.name, fault);
        failed += fault != NULL;
    }
    fprintf(stderr, "%d functions, %d failures\n", count, failed);
    return failed || !count;
}
