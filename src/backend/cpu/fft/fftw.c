// Transforms of lines with FFTW, or with MKL's implementation of its interface.
#include "backend/cpu/fft/fftw.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "backend/common/memory/memory.h"
#include "backend/cpu/fft/fftw_memory.h"
#include "backend/host/pool.h"
#include "base/lock.h"
#include "base/text.h"
#include "base/type.h"

#ifdef HAVE_FFTW_INTERFACE

#include <fftw3.h>

// The most that planning takes: the planner's own records, and tables of so many lines. Bluestein's
// method has the largest.
enum { PLANNER_BYTES = 4 << 20, TABLE_LINES = 10 };

struct FftwPlan {
    FftKind kind;
    bool single;
    dim_t length, lines;
    int pieces;
    void *plan;
    atomic_bool refused;
};

// Planning and destroying are not thread-safe.
static Lock lock = LOCK_INITIALIZER;

#ifdef PRIVATE_FFTW

typedef struct {
    FftwPlan *plan;
    void *(*work)(char *);
    char *jobs;
    size_t job_bytes;
} Jobs;

static void run_job(void *context) {
    const Jobs *first = context;
    first->work(first->jobs);
}

// Each job is an attempt of its own, so that no refusal jumps out of the pool.
static void run_jobs(void *context, dim_t begin, dim_t end) {
    for (dim_t i = begin; i < end; i++) {
        Jobs rest = *(const Jobs *)context;
        rest.jobs += (size_t)i * rest.job_bytes;
        if (!fftw_attempt(run_job, &rest, rest.plan)) rest.plan->refused = true;
    }
}

// FFTW's own threads would compete with the pool, and be missing from a forked child.
static void run_on_pool(void *(*work)(char *), char *jobs, size_t job_bytes, int count,
                        void *unused) {
    parallel_for(count, 1, run_jobs, &(Jobs){fftw_running(), work, jobs, job_bytes});
}

static void prepare_planner(const FftwPlan *plan) {
    static bool started[2];
    if (!started[plan->single]) {
        // An earlier start may have been cut short.
        (plan->single ? fftwf_cleanup : fftw_cleanup)();
        (plan->single ? fftwf_init_threads : fftw_init_threads)();
        (plan->single ? fftwf_threads_set_callback : fftw_threads_set_callback)(run_on_pool, NULL);
        started[plan->single] = true;
    }
    (plan->single ? fftwf_plan_with_nthreads : fftw_plan_with_nthreads)(plan->pieces);
}

#else

// A shared FFTW has one planner for the whole process, whose threads are not ours to set.
static void prepare_planner(const FftwPlan *plan) {
#ifdef SHARED_FFTW
    (plan->single ? fftwf_make_planner_thread_safe : fftw_make_planner_thread_safe)();
#endif
}

#endif

// Estimating touches no data, takes little time, and makes the same plan in every run.
static void estimate_plan(void *context) {
    static _Alignas(64) char places[2][64];
    FftwPlan *p = context;
    void *in = places[0], *out = places[1];
    const fftw_iodim64 line = {p->length, 1, 1}, each = {p->lines, fft_inputs(p->kind, p->length),
                                                         fft_outputs(p->kind, p->length)};
    int batched = p->lines > 1, sign = p->kind == FFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    prepare_planner(p);
#define PLAN(name, ...)                                                                            \
    (p->single ? (void *)fftwf_plan_guru64_##name(1, &line, batched, &each, in, out, __VA_ARGS__)  \
               : (void *)fftw_plan_guru64_##name(1, &line, batched, &each, in, out, __VA_ARGS__))
    switch (p->kind) {
    case FFT_REAL_FORWARD: p->plan = PLAN(dft_r2c, FFTW_ESTIMATE); break;
    case FFT_REAL_INVERSE: p->plan = PLAN(dft_c2r, FFTW_ESTIMATE); break;
    default: p->plan = PLAN(dft, sign, FFTW_ESTIMATE);
    }
}

// Half a plan cannot be freed, so none is started without room. Only another thread's taking that
// room meanwhile can cut one short.
static bool plan_in_room(FftwPlan *plan, size_t bytes) {
    lock_acquire(&lock);
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    bool finished =
        room != MAP_FAILED && munmap(room, bytes) == 0 && fftw_attempt(estimate_plan, plan, NULL);
    lock_release(&lock);
    return finished;
}

FftwPlan *plan_fftw(Call *call, FftKind kind, af_dtype type, dim_t length, dim_t lines,
                    int pieces) {
    FftwPlan *plan = call->error ? NULL : call_allocated(call, malloc(sizeof *plan));
    if (!plan) return NULL;
    *plan = (FftwPlan){kind, type == c32, length, lines, pieces};
    size_t bytes = PLANNER_BYTES + TABLE_LINES * (size_t)length * (size_t)type_size(type);
    CHECK(call,
          plan_in_room(plan, bytes) || (memory_relieve(call->device) && plan_in_room(plan, bytes)),
          AF_ERR_NO_MEM, "there is no room for the %s that FFTW may take to plan length %lld",
          bytes_phrase(bytes).text, length);
    if (REQUIRE(call, plan->plan, AF_ERR_RUNTIME, "FFTW has no plan for length %lld", length))
        return plan;
    free(plan);
    return NULL;
}

void destroy_fftw(FftwPlan *plan) {
    lock_acquire(&lock);
    if (plan->single) fftwf_destroy_plan(plan->plan);
    else fftw_destroy_plan(plan->plan);
    lock_release(&lock);
    free(plan);
}

typedef struct {
    const FftwPlan *plan;
    void *in, *out;
} Run;

static void execute(void *context) {
    const Run *run = context;
    const FftwPlan *p = run->plan;
#define EXECUTE(name)                                                                              \
    (p->single ? fftwf_execute_##name(p->plan, run->in, run->out)                                  \
               : fftw_execute_##name(p->plan, run->in, run->out))
    switch (p->kind) {
    case FFT_REAL_FORWARD: EXECUTE(dft_r2c); break;
    case FFT_REAL_INVERSE: EXECUTE(dft_c2r); break;
    default: EXECUTE(dft);
    }
}

void run_fftw(FftwPlan *plan, void *in, void *out) {
    if (!fftw_attempt(execute, &(Run){plan, in, out}, plan)) plan->refused = true;
}

void check_fftw(Call *call, FftwPlan *plan) {
    if (!plan->refused) return;
    plan->refused = false;
    call_fail(call, AF_ERR_NO_MEM, "FFTW was refused the host memory to transform length %lld",
              plan->length);
}

#else

FftwPlan *plan_fftw(Call *call, FftKind kind, af_dtype type, dim_t length, dim_t lines,
                    int pieces) {
    call_fail(call, AF_ERR_NOT_CONFIGURED, "the CPU backend was built without FFTW");
    return NULL;
}

void destroy_fftw(FftwPlan *plan) {}
void run_fftw(FftwPlan *plan, void *in, void *out) {}
void check_fftw(Call *call, FftwPlan *plan) {}

#endif
