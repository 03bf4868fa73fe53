// Transforms of lines with FFTW, or with MKL's implementation of its interface.
#include "backend/cpu/fft/fftw.h"

#include "backend/cpu/pool.h"
#include "base/lock.h"

#ifdef HAVE_FFTW_INTERFACE

#include <fftw3.h>

// Planning and destroying are not thread-safe.
static Lock lock = LOCK_INITIALIZER;

#ifdef HAVE_FFTW_THREADS

typedef struct {
    void *(*work)(char *);
    char *jobs;
    size_t job_bytes;
} Jobs;

static void run_jobs(void *context, dim_t begin, dim_t end) {
    const Jobs *jobs = context;
    for (dim_t i = begin; i < end; i++) jobs->work(jobs->jobs + (size_t)i * jobs->job_bytes);
}

// FFTW's own threads would compete with the pool, and be missing from a forked child.
static void run_on_pool(void *(*work)(char *), char *jobs, size_t job_bytes, int count,
                        void *unused) {
    parallel_for(count, 1, run_jobs, &(Jobs){work, jobs, job_bytes});
}

// Sets the threads of the next plan and gives the old number, which the program may rely on.
static int plan_with_threads(bool single, int threads) {
    static bool started;
    if (!started && fftw_init_threads() && fftwf_init_threads()) {
        fftw_make_planner_thread_safe();
        fftwf_make_planner_thread_safe();
        fftw_threads_set_callback(run_on_pool, NULL);
        fftwf_threads_set_callback(run_on_pool, NULL);
        started = true;
    }
    int before = single ? fftwf_planner_nthreads() : fftw_planner_nthreads();
    (single ? fftwf_plan_with_nthreads : fftw_plan_with_nthreads)(threads);
    return before;
}

#else

static int plan_with_threads(bool single, int threads) { return 1; }

#endif

// Estimating touches no data, takes little time, and makes the same plan in every run.
static void *estimate_plan(FftKind kind, bool single, dim_t length, dim_t lines) {
    static _Alignas(64) char places[2][64];
    void *in = places[0], *out = places[1];
    const fftw_iodim64 line = {length, 1, 1},
                       each = {lines, fft_inputs(kind, length), fft_outputs(kind, length)};
#define PLAN(name, ...)                                                                            \
    (single ? (void *)fftwf_plan_guru64_##name(1, &line, lines > 1, &each, in, out, __VA_ARGS__)   \
            : (void *)fftw_plan_guru64_##name(1, &line, lines > 1, &each, in, out, __VA_ARGS__))
    switch (kind) {
    case FFT_REAL_FORWARD: return PLAN(dft_r2c, FFTW_ESTIMATE);
    case FFT_REAL_INVERSE: return PLAN(dft_c2r, FFTW_ESTIMATE);
    default: return PLAN(dft, kind == FFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
    }
}

void *plan_fftw(Call *call, FftKind kind, af_dtype type, dim_t length, dim_t lines, int pieces) {
    if (call->error) return NULL;
    bool single = type == c32;
    lock_acquire(&lock);
    int before = plan_with_threads(single, pieces);
    void *plan = estimate_plan(kind, single, length, lines);
    plan_with_threads(single, before);
    lock_release(&lock);
    CHECK(call, plan, AF_ERR_RUNTIME, "FFTW has no plan for length %lld", length);
    return plan;
}

void destroy_fftw(void *plan, af_dtype type) {
    lock_acquire(&lock);
    if (type == c32) fftwf_destroy_plan(plan);
    else fftw_destroy_plan(plan);
    lock_release(&lock);
}

void run_fftw(void *plan, FftKind kind, af_dtype type, void *in, void *out) {
#define EXECUTE(name)                                                                              \
    (type == c32 ? fftwf_execute_##name(plan, in, out) : fftw_execute_##name(plan, in, out))
    switch (kind) {
    case FFT_REAL_FORWARD: EXECUTE(dft_r2c); break;
    case FFT_REAL_INVERSE: EXECUTE(dft_c2r); break;
    default: EXECUTE(dft);
    }
}

#else

void *plan_fftw(Call *call, FftKind kind, af_dtype type, dim_t length, dim_t lines, int pieces) {
    call_fail(call, AF_ERR_NOT_CONFIGURED, "the CPU backend was built without FFTW");
    return NULL;
}

void destroy_fftw(void *plan, af_dtype type) {}
void run_fftw(void *plan, FftKind kind, af_dtype type, void *in, void *out) {}

#endif
